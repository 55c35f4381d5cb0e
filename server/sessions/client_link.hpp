#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "server/core/ids.hpp"
#include "server/sessions/room_threads.hpp"

namespace sidestep::server {

struct ClientPacket;

/// No transport is sent a larger snapshot than fits one datagram.
using protocol::netcode::kMaxPayloadBytes;

/// A tag and a two-byte length.
inline constexpr std::size_t kFieldBytes = 3;

/// A worker's end of one connection: all that a session needs of its transport. Messages are
/// serialised ServerMessages and ClientMessages. One thread at a time uses it, and gives it that
/// thread's outputs.
class ClientLink {
 public:
  /// Takes a ClientPacket's bytes. False asks for no more to be read in this tick.
  using TakePacket = std::function<bool(std::string_view packet)>;

  virtual ~ClientLink() = default;

  /// The first call. The metrics must outlive the link.
  virtual void open(const LinkOutputs& /*outputs*/) {}

  /// Whether all that is sent arrives, in order. If not, the client acknowledges its snapshots.
  [[nodiscard]] virtual bool is_reliable() const = 0;

  /// Whether its room reads it before each tick: `fetch`, a flush of the outputs, and then `read`.
  /// If not, its packets come through the worker's channel.
  [[nodiscard]] virtual bool is_polled() const { return false; }
  virtual void fetch(const LinkOutputs& /*outputs*/) {}
  /// False once it has ended, which the I/O thread's end of the connection is then to attend to.
  virtual bool read(const LinkOutputs& /*outputs*/, const TakePacket& /*take*/) { return true; }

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
  /// or else empty.
  virtual void send(std::string_view snapshot, std::uint32_t tick, const LinkOutputs& outputs,
                    Time now) = 0;

  /// False if that is for the I/O thread's end to do. After true, call `disconnect` once the client
  /// has had time to read why.
  virtual bool send_notice(const DisconnectNotice&, const LinkOutputs&) { return false; }
  virtual void disconnect(const LinkOutputs&) {}
};

inline DisconnectNotice message_too_large(int limit) {
  return {DisconnectReason::REASON_MESSAGE_TOO_LARGE,
          "a message was larger than limits.message_bytes (" + std::to_string(limit) + ")"};
}

}  // namespace sidestep::server
