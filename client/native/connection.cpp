#include "client/native/connection.hpp"

#include <utility>

#include "client/native/url.hpp"

namespace sidestep::client {
namespace {

/// Covers what UDP's own timeout does not: a WebSocket, and a room that never starts to speak.
constexpr Duration kLongestSilence = std::chrono::seconds{30};

}  // namespace

Connection::Connection(Io& io, const Seat& seat, Transport transport,
                       const protocol::WorldData& world, OnPacket on_packet,
                       const NetworkFaults& faults)
    : session_{transport, world}, on_packet_{std::move(on_packet)}, last_heard_{clock_now()} {
  const OpenSocket open = [&](PacketSocket::Listener& to_tell) {
    return transport == Transport::kUdp
               ? open_netcode_socket(io, seat, to_tell)
               : open_websocket(io, server_url(seat.websocket_url, "ws"), to_tell);
  };
  socket_ = faults.any() ? open_faulty_socket(io, faults, transport, open, *this) : open(*this);
  socket_->update(last_heard_);
}

void Connection::update(Time now) {
  if (now - last_heard_ >= kLongestSilence) {
    ended({"timed_out", "the server sent no snapshot for 30 seconds"});
  }
  // First, because a packet makes a keep-alive needless.
  flush(now);
  socket_->update(now);
}

void Connection::leave() {
  session_.end({"left", "the player left"});
  socket_->leave();
}

void Connection::received(std::span<const std::uint8_t> packet, Time now) {
  const Session::Read read = session_.read_packet(packet, now);
  if (read == Session::Read::kSnapshot && joined()) last_heard_ = now;
  if (session_.ending()) socket_->drop();
  if (on_packet_) on_packet_(read, now);
}

void Connection::flush(Time now) {
  if (!socket_->ready() || !session_.has_news(now)) return;
  session_.write_packet(now, packet_);
  socket_->send(packet_, now);
}

void Connection::ended(Ending ending) {
  session_.end(std::move(ending));
  socket_->drop();
}

}  // namespace sidestep::client
