#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/snapshots/snapshot_builder.hpp"
#include "server/core/metrics.hpp"
#include "server/core/packet_queue.hpp"
#include "server/core/refusal.hpp"
#include "server/transport/udp/datagram_sink.hpp"

namespace sidestep::server {

struct ClientPacket;

/// A tag and a two-byte length.
inline constexpr std::size_t kFieldBytes = 3;

/// Where the packets that one thread makes go.
struct PacketOutputs {
  DatagramSink* datagrams = nullptr;
  PacketQueue* frames = nullptr;
};

/// A worker's end of one connection: all that differs between UDP and WebSocket.
/// Messages are serialised ServerMessages and ClientMessages.
class ClientLink {
 public:
  virtual ~ClientLink() = default;

  /// Appends the messages that the packet completes. A disconnect notice means that the link is
  /// broken.
  virtual std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time arrived,
                                                  protocol::SnapshotBuilder& snapshots,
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

  /// Once a tick: sends any messages due, and `snapshot`: a ServerPacket of one, or else empty.
  virtual void send(std::string_view snapshot, protocol::SnapshotBuilder& snapshots, Time now) = 0;

  /// Its room has moved to another thread.
  virtual void use(const PacketOutputs& outputs) = 0;

  /// Only a WebSocket is ever paused.
  virtual void pause(bool /*paused*/) {}

  /// Only over UDP; the I/O thread takes leave of a WebSocket itself. After true, call `disconnect`
  /// once the client has had time to read why.
  virtual bool send_notice(const DisconnectNotice&) { return false; }
  virtual void disconnect() {}
};

inline DisconnectNotice message_too_large(int limit) {
  return {v1::Disconnect::REASON_MESSAGE_TOO_LARGE,
          "a message was larger than limits.message_bytes (" + std::to_string(limit) + ")"};
}

}  // namespace sidestep::server
