#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "client/native/packet_socket.hpp"

namespace sidestep::client {

/// A session on a socket. It never blocks, so one thread can run thousands.
class Connection final : private PacketSocket::Listener {
 public:
  /// Called after each packet from the server.
  using OnPacket = std::function<void(Session::Read read, Time now)>;

  /// Starts to connect. Throws Error if the seat's WebSocket URL is needed and cannot be used.
  Connection(Io& io, const Seat& seat, Transport transport, const protocol::WorldData& world,
             OnPacket on_packet = {}, const NetworkFaults& faults = {});
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { socket_->drop(); }

  /// Sends what the session has to say, and notices silence. Call it at 10 Hz or more.
  void update(Time now);
  /// See `PacketSocket::collect`.
  void collect(Time now) { socket_->collect(now); }
  /// Only sends.
  void flush(Time now) override;

  /// Gives up the seat. Keep the loop running until `closed`.
  void leave();
  /// Vanishes, as if the network had failed, so the server keeps the player for a while.
  void drop() { ended({"dropped", "the connection was dropped on purpose"}); }

  /// Whether the welcome and a snapshot have both arrived. It stays true after the end.
  [[nodiscard]] bool joined() const { return session_.welcomed() && session_.view().tick() != 0; }
  [[nodiscard]] bool closed() const { return socket_->dropped(); }
  [[nodiscard]] std::uint64_t bytes_received() const { return socket_->bytes_received; }
  [[nodiscard]] Session& session() { return session_; }
  [[nodiscard]] const Session& session() const { return session_; }

 private:
  void received(std::span<const std::uint8_t> packet, Time now) override;
  void ended(Ending ending) override;

  Session session_;
  OnPacket on_packet_;
  std::shared_ptr<PacketSocket> socket_;
  Time last_heard_;
  std::vector<std::uint8_t> packet_;
};

}  // namespace sidestep::client
