#pragma once

#include <utility>
#include <vector>

#include "client/native/packet_socket.hpp"
#include "client/native/url.hpp"
#include "sim/core/prefetch.hpp"

namespace sidestep::client {

/// A session on a socket. It never blocks, so one thread can run thousands.
class Connection final : private PacketSocket::Listener {
 public:
  /// Called after each packet from the server.
  using OnPacket = std::function<void(Session::Read read, Time now)>;

  /// Starts to connect. Throws Error if the seat's WebSocket URL is needed and cannot be used.
  Connection(Io& io, const Seat& seat, Transport transport, const protocol::WorldData& world,
             OnPacket on_packet = {}, const NetworkFaults& faults = {})
      : session_{transport, world}, on_packet_{std::move(on_packet)}, last_heard_{clock_now()} {
    const OpenSocket open = [&](PacketSocket::Listener& to_tell) {
      return transport == Transport::kUdp
                 ? open_netcode_socket(io, seat, to_tell)
                 : open_websocket(io, server_url(seat.websocket_url, "ws"), to_tell);
    };
    socket_ = faults.any() ? open_faulty_socket(io, faults, transport, open, *this) : open(*this);
    socket_->update(last_heard_);
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { socket_->drop(); }

  /// Sends what the session has to say, and notices silence. Call it at 10 Hz or more.
  void update(Time now) {
    if (now - last_heard_ >= kLongestSilence) {
      ended({"timed_out", "the server sent no snapshot for 30 seconds"});
    }
    // First, because a packet makes a keep-alive needless.
    flush(now);
    socket_->update(now);
  }

  /// See `PacketSocket::collect`.
  void collect(Time now) { socket_->collect(now); }

  /// See `SessionCore::prefetch`.
  [[gnu::always_inline]] void prefetch() const {
    constexpr std::size_t kSocketBytes = 320;  // About as much as a turn reads.
    sim::prefetch(socket_.get(), kSocketBytes);
    sim::prefetch(packet_.data());
    session_.prefetch();
  }

  /// Only sends.
  void flush(Time now) override {
    if (!socket_->ready() || !session_.has_news(now)) return;
    session_.write_packet(now, packet_);
    socket_->send(packet_, now);
  }

  /// Gives up the seat. Keep the loop running until `closed`.
  void leave() {
    session_.end({"left", "the player left"});
    socket_->leave();
  }

  /// Vanishes, as if the network had failed, so the server keeps the player for a while.
  void drop() { ended({"dropped", "the connection was dropped on purpose"}); }

  /// Whether the welcome and a snapshot have both arrived. It stays true after the end.
  [[nodiscard]] bool joined() const { return session_.welcomed() && session_.view().tick() != 0; }
  [[nodiscard]] bool closed() const { return socket_->dropped(); }
  /// When the room last showed that it is alive.
  [[nodiscard]] Time last_heard() const { return last_heard_; }
  [[nodiscard]] std::uint64_t bytes_received() const { return socket_->bytes_received; }
  [[nodiscard]] Session& session() { return session_; }
  [[nodiscard]] const Session& session() const { return session_; }

 private:
  /// Covers what UDP's own timeout does not: a WebSocket, and a room that never starts to speak.
  static constexpr Duration kLongestSilence = std::chrono::seconds{30};

  void received(std::span<const std::uint8_t> packet, Time now) override {
    const Session::Read read = session_.read_packet(packet, now);
    // A paused room sends no snapshots, and says each second that it is paused.
    if ((read == Session::Read::kSnapshot && joined()) || session_.paused()) last_heard_ = now;
    if (session_.ending()) socket_->drop();
    if (on_packet_) on_packet_(read, now);
  }

  void ended(Ending ending) override {
    session_.end(std::move(ending));
    socket_->drop();
  }

  Session session_;
  OnPacket on_packet_;
  std::shared_ptr<PacketSocket> socket_;
  Time last_heard_;
  std::vector<std::uint8_t> packet_;
};

}  // namespace sidestep::client
