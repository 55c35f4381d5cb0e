#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "server/core/metrics.hpp"
#include "server/core/packet_queue.hpp"

namespace sidestep::server {

struct ClientPacket;

/// No transport is sent a larger snapshot than fits one datagram.
using protocol::netcode::kMaxPayloadBytes;

/// A tag and a two-byte length.
inline constexpr std::size_t kFieldBytes = 3;

/// What one thread sends one transport's packets through. It may hold them back until `flush`, to
/// send several at once.
class PacketSink {
 public:
  virtual ~PacketSink() = default;
  virtual void flush() = 0;
};

/// One thread's, by transport. Null for a transport that has none.
using PacketSinks = std::array<std::shared_ptr<PacketSink>, kTransportCount>;

/// What links use of the thread that their room is on.
struct LinkOutputs {
  PacketSinks sinks;
  PacketQueue* io_thread = nullptr;  ///< What is pushed here goes to `Connection::send`.
  Metrics* metrics = nullptr;
};

/// A worker's end of one connection: all that a session needs of its transport. Messages are
/// serialised ServerMessages and ClientMessages.
class ClientLink {
 public:
  virtual ~ClientLink() = default;

  /// The first call, which is made again whenever its room moves to another thread.
  virtual void attach(ConnectionId id, const LinkOutputs& outputs) = 0;

  /// Whether all that is sent arrives, in order. If not, the client acknowledges its snapshots.
  [[nodiscard]] virtual bool is_reliable() const = 0;

  /// Appends the messages that the packet completes. A notice means that the link is broken.
  virtual std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time arrived,
                                                  std::vector<std::string>& messages) = 0;

  /// False, with nothing queued, past `limits.queued_bytes`.
  [[nodiscard]] virtual bool queue(std::string_view message) = 0;
  [[nodiscard]] virtual std::size_t queued_bytes() const = 0;
  /// Rises as queued messages are taken.
  [[nodiscard]] virtual std::uint64_t delivered_bytes() const = 0;
  /// How long that may stand still for a client that reads slowly.
  [[nodiscard]] virtual Duration longest_stall() const { return std::chrono::seconds{2}; }
  /// Whether the client is known to take all that it is given, so that only the server is behind.
  [[nodiscard]] virtual bool keeps_up() const { return false; }
  /// The most that it would now have queued, if that is more than one message.
  [[nodiscard]] virtual std::size_t batch_bytes() const {
    return std::numeric_limits<std::size_t>::max();
  }

  /// How large a snapshot may be now; 0 if the client is too far behind to take one.
  [[nodiscard]] virtual std::size_t snapshot_budget(Time now) = 0;

  /// Once a tick: sends any messages due, and `snapshot`: a ServerPacket with the one of that tick,
  /// or else empty. False if nothing could be sent after all.
  virtual bool send(std::string_view snapshot, std::uint32_t tick, Time now) = 0;

  /// The I/O thread's end of the connection has fallen behind, or has caught up.
  virtual void pause(bool /*paused*/) {}

  /// False if that is for the I/O thread's end to do. After true, call `disconnect` once the client
  /// has had time to read why.
  virtual bool send_notice(const DisconnectNotice&) { return false; }
  virtual void disconnect() {}
};

inline DisconnectNotice message_too_large(int limit) {
  return {DisconnectReason::REASON_MESSAGE_TOO_LARGE,
          "a message was larger than limits.message_bytes (" + std::to_string(limit) + ")"};
}

}  // namespace sidestep::server
