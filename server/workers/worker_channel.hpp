#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <variant>

#include "protocol/netcode/sealer.hpp"
#include "server/core/event.hpp"
#include "server/core/mailbox.hpp"
#include "server/core/packet_queue.hpp"
#include "server/core/rate_limiter.hpp"
#include "server/core/refusal.hpp"
#include "server/journal/journal_queue.hpp"
#include "server/simulation/hosted_world.hpp"
#include "server/simulation/profile.hpp"
#include "server/transport/udp/datagram_sink.hpp"

namespace sidestep::server {

// What the I/O thread tells a worker. An order about something that has gone is ignored.

struct OpenRoom {
  RoomId room{};
  RoomFacts facts;
  std::shared_ptr<const SavedRoom> saved;  ///< Null for a new room.
  JournalQueue* journal = nullptr;         ///< Null if it is not to be recorded.
};

/// A connection that is still open falls silent, and waits for its CloseConnection.
struct CloseRoom {
  RoomId room{};
  std::string reason;
  bool saved = false;  ///< Its players are still in it, and it is to come back with the server.
};

/// The sending half of a UDP connection. From here on only the worker sends to that client.
struct UdpSender {
  UdpPath path;
  netcode::Sealer sealer;
};

/// A player has connected, for the first time or again.
struct Connect {
  ConnectionId connection{};
  RoomId room{};
  Profile profile;
  std::optional<UdpSender> udp;  ///< Nothing for a WebSocket.
};

/// The connection has ended. The player's entity stays.
struct CloseConnection {
  ConnectionId connection{};
  std::optional<DisconnectNotice> notice;
};

struct RemovePlayer {
  RoomId room{};
  PlayerId player{};
  std::string reason;  ///< "left", "lapsed", or the code of a disconnect notice.
};

/// A WebSocket has fallen behind, or has caught up.
struct Pause {
  ConnectionId connection{};
  bool paused = false;
};

/// Tell the client that something it sent was refused.
struct Refuse {
  ConnectionId connection{};
  Refusal refusal;
};

struct AnnounceDrain {
  Time deadline;
};

struct ReloadScript {
  RoomId room{};
  std::shared_ptr<const ScriptSource> script;  ///< Null: none.
};

using Order = std::variant<OpenRoom, CloseRoom, Connect, CloseConnection, RemovePlayer, Pause,
                           Refuse, AnnounceDrain, ReloadScript>;

// What a worker tells the I/O thread.

/// This connection cannot go on. The I/O thread answers with a CloseConnection.
struct DropConnection {
  ConnectionId connection{};
  DisconnectNotice notice;
};

struct RoomFailed {
  RoomId room{};
  std::string message = "the room failed; the server's log says why";  ///< For its players.
};

/// The room takes too much of its worker's time, or no longer does.
struct RoomSlowed {
  RoomId room{};
  bool slowed = false;
};

/// Its ticks have been taking longer than they last, for which it will be closed; or no longer do.
struct RoomBehind {
  RoomId room{};
  bool behind = false;
};

using Report = std::variant<DropConnection, RoomFailed, RoomSlowed, RoomBehind, Event>;

/// How much one connection has lately put in a worker's queue.
struct QueueUsage {
  /// Several times what inputs take.
  RateLimiter bytes{16 * 1024};
  /// For telling it of dropped packets.
  RateLimiter complaints{1};
};

inline Refusal worker_queue_full() {
  return {Cause::kWorkerQueueFull, "the room is too busy, and a packet was dropped"};
}

/// All that the I/O thread and one worker share.
struct WorkerChannel {
  explicit WorkerChannel(const config::Limits& limits)
      : received{kQueueBytes + limits.frame_bytes}, frames{kQueueBytes + limits.queued_bytes} {}

  void send(Order order) {
    orders.post({received.sent_mark(), std::move(order)});
    wake_worker();
  }

  /// False if the packet is dropped. Half of the queue is kept for those who send no more than
  /// players do, so that a flood loses only its own packets.
  [[nodiscard]] bool receive(const QueuedPacket& packet, QueueUsage& usage) {
    constexpr std::size_t kOverheadBytes = 32;
    const bool modest =
        usage.bytes.spend(packet.time, static_cast<int>(packet.bytes.size() + kOverheadBytes)) &&
        packet.bytes.size() <= netcode::kMaxPayloadBytes;
    if (!modest && received.half_full()) {
      wake_worker();
      return false;
    }
    return received.push(packet);
  }

  /// Hands the worker its orders and packets in the order in which they were sent, so that no
  /// packet comes before its Connect, and no last words are lost to a CloseConnection.
  /// Once `obey` gives false, the rest waits for the next call, and this gives false too.
  bool read(const std::function<bool(Order&)>& obey,
            const std::function<void(const QueuedPacket&)>& receive) {
    const std::uint64_t arrived = received.arrived_mark();
    for (auto& order : orders.take_all()) unread_orders.push_back(std::move(order));
    while (!unread_orders.empty()) {
      auto [earlier_packets, order] = std::move(unread_orders.front());
      unread_orders.pop_front();
      received.drain(earlier_packets, receive);
      if (!obey(order)) return false;
    }
    received.drain(arrived, receive);
    return true;
  }

  static constexpr std::size_t kQueueBytes = std::size_t{2} << 20;

  Mailbox<std::pair<std::uint64_t, Order>> orders;
  std::deque<std::pair<std::uint64_t, Order>> unread_orders;  ///< Only for `read`.
  PacketQueue received;  ///< ClientPackets. They wait for the next tick, and wake nobody.
  Mailbox<Report> reports;
  PacketQueue frames;  ///< ServerPackets for WebSockets.
  std::function<void()> wake_worker = [] {};
};

}  // namespace sidestep::server
