#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "server/core/packet_queue.hpp"
#include "server/core/rate_limiter.hpp"
#include "server/journal/room_keeping.hpp"
#include "server/sessions/client_link.hpp"
#include "server/sessions/reports.hpp"
#include "server/simulation/room_facts.hpp"

namespace sidestep::server {

// What the I/O thread tells a worker. An order about something that has gone is ignored.

struct OpenRoom {
  RoomId room{};
  RoomFacts facts;
  RoomOrigin origin;
  RoomKeeping keeping;
};

/// The room answers with a JoinAnswered, unless it fails.
struct AskToJoin {
  RoomId room{};
  Profile profile;
};

/// The join that opened a provisional room has been granted.
struct ConfirmRoom {
  RoomId room{};
};

/// It is always answered, with a CommandAnswered.
struct RunCommand {
  RoomId room{};
  CommandId id{};
  Command command;
};

/// It is always answered, with a RoomEnded. A connection that is still open falls silent, and waits
/// for its CloseConnection.
struct CloseRoom {
  RoomId room{};
  std::string reason;
  bool saved = false;  ///< Its players are still in it, and it is to come back with the server.
};

/// A player has connected, for the first time or again.
struct Connect {
  ConnectionId connection{};
  RoomId room{};
  Profile profile;
  std::unique_ptr<ClientLink> link;
};

/// The connection has ended. The player's entity stays.
struct CloseConnection {
  ConnectionId connection{};
  std::optional<DisconnectNotice> notice;
};

/// It follows a CloseConnection if the player may resume.
struct DropPlayer {
  RoomId room{};
  PlayerId player{};
};

struct RemovePlayer {
  RoomId room{};
  PlayerId player{};
  std::string reason;  ///< "left", "lapsed", or the code of a disconnect notice.
};

/// It comes before the RemovePlayer of one who was transferred here, and never connected.
struct AdmitAbsent {
  RoomId room{};
  Profile profile;
};

/// Another room holds a seat for the player. This one answers with a TransferEnded.
struct MovePlayer {
  RoomId room{};
  PlayerId player{};
  Arrival arrival;
};

struct RefuseTransfer {
  RoomId room{};
  PlayerId player{};
  Refusal refusal;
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

using Order = std::variant<OpenRoom, AskToJoin, ConfirmRoom, RunCommand, CloseRoom, Connect,
                           CloseConnection, DropPlayer, RemovePlayer, AdmitAbsent, MovePlayer,
                           RefuseTransfer, Refuse, AnnounceDrain, ReloadScript>;

/// How much one connection has lately put in a worker's queue.
struct QueueUsage {
  /// Whether the client is to be told of a dropped packet. If not, it is counted here.
  [[nodiscard]] bool may_complain(Cause cause, Time now, Metrics& metrics) {
    if (complaints.spend(now)) return true;
    metrics.refusals[cause].add();
    return false;
  }

  RateLimiter bytes{16 * 1024};  ///< Several times what inputs take.
  RateLimiter complaints{1};
};

/// All that one worker shares with other threads. Any of them may send it orders and packets.
class WorkerChannel {
 public:
  void send(Order order) {
    std::unique_lock lock{sending_};
    orders_.post({received.sent_mark(), std::move(order)});
    lock.unlock();
    wake_worker();
  }

  /// Queues a client's packet, or else drops it and sees that the client is told. Half of the queue
  /// is kept for those who send no more than players do, so that a flood loses only its own
  /// packets.
  void forward(const QueuedPacket& packet, QueueUsage& usage, Metrics& metrics) {
    constexpr std::size_t kOverheadBytes = 32;
    const bool modest =
        usage.bytes.spend(packet.time, static_cast<int>(packet.bytes.size() + kOverheadBytes));
    std::unique_lock lock{sending_};
    if ((modest || !received.half_full()) && received.push(packet)) return;
    lock.unlock();
    wake_worker();
    if (!usage.may_complain(Cause::kWorkerQueueFull, packet.time, metrics)) return;
    send(Refuse{packet.connection,
                {Cause::kWorkerQueueFull, "the room is too busy, and a packet was dropped"}});
  }

  /// Hands the worker its orders and packets in the order in which they were sent, so that no
  /// packet comes before its Connect, and no last words are lost to a CloseConnection.
  /// Once `obey` gives false, the rest waits for the next call, and this gives false too.
  bool read(const std::function<bool(Order&)>& obey, const TakePackets& receive) {
    const std::uint64_t arrived = received.arrived_mark();
    for (MarkedOrder& order : orders_.take_all()) unread_orders_.push_back(std::move(order));
    while (!unread_orders_.empty()) {
      auto [earlier_packets, order] = std::move(unread_orders_.front());
      unread_orders_.pop_front();
      received.drain(earlier_packets, receive);
      if (!obey(order)) return false;
    }
    received.drain(arrived, receive);
    return true;
  }

  /// For a channel that has never been read.
  void discard_orders() { orders_.take_all(); }

  /// ClientPackets. They wait for the next tick, and wake nobody.
  PacketQueue received{kQueueBytes};
  Mailbox<Report> reports;
  std::function<void()> wake_worker = [] {};

 private:
  static constexpr std::size_t kQueueBytes = std::size_t{2} << 20;

  using MarkedOrder = std::pair<std::uint64_t, Order>;  ///< With the mark of the packets before it.

  std::mutex sending_;  ///< The worker does not take it to read.
  Mailbox<MarkedOrder> orders_;
  std::list<MarkedOrder> unread_orders_;
};

}  // namespace sidestep::server
