#pragma once

#include <unordered_map>

#include "server/lobby/lobby.hpp"
#include "server/sessions/packet_limiter.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {

/// The I/O thread's end of one connection. Each transport derives its own.
class Connection {
 public:
  explicit Connection(Transport over) : transport{over} {}
  virtual ~Connection() = default;

  /// Its link, which is polled, has found that it has ended.
  virtual void attend() {}
  /// The last call. It tells the client why, if there is a notice and its link does not.
  virtual void close(const std::optional<DisconnectNotice>& notice) = 0;

  const Transport transport;

  // The router's.
  ConnectionId id{};
  PlayerId player{};
  WorkerChannel* channel = nullptr;
  PacketLimiter packets{1};
  QueueUsage usage;
};

/// Turns tickets into connections of any transport, passes their packets to the right worker, and
/// tells the lobby when they end. It belongs to the I/O thread, and has no clock or socket.
class ConnectionRouter {
 public:
  /// What it is given must outlive it.
  ConnectionRouter(const config::Limits& limits, Lobby& lobby, Metrics& metrics)
      : limits_{&limits}, lobby_{&lobby}, metrics_{&metrics} {}

  /// The seat that the ticket is good for, or null.
  [[nodiscard]] const Seat* find_ticket(std::string_view ticket, Time now) const {
    return lobby_->find_ticket(ticket, now);
  }
  /// Uses up the seat's ticket, and takes both ends of its new connection. The link goes to the
  /// room's worker.
  ConnectionId connect(const Seat& seat, std::unique_ptr<Connection> connection,
                       std::unique_ptr<ClientLink> link);
  /// Null if it has ended.
  [[nodiscard]] Connection* find(ConnectionId id) const {
    const auto found = connections_.find(id);
    return found == connections_.end() ? nullptr : found->second.get();
  }

  /// Passes a ClientPacket on to the worker, unless the client sends too many. Any thread may call
  /// it, but only one at a time for each connection.
  void forward(Connection& connection, std::string_view packet, Time now) const;

  /// The client has gone: for good if it `left`, or else perhaps to resume.
  void lost(ConnectionId id, bool left, Time now);
  /// The client has been silent for too long. It is told so, and may resume.
  void time_out(ConnectionId id, Time now);
  /// Tells the client why, if there is a notice, and forgets the connection. The lobby is not told.
  void disconnect(ConnectionId id, const std::optional<DisconnectNotice>& notice);

  /// Acts on what a worker, or the store, has sent.
  void read_reports(Mailbox<Report>& reports, Time now);

  /// Is given each event that a script emits, if there is no store.
  std::function<void(const Event&)> on_event = [](const Event&) {};

 private:
  void act_on(const DropConnection& drop, Time now);
  void act_on(const LinkEnded& ending, Time /*now*/) const {
    if (Connection* connection = find(ending.connection)) connection->attend();
  }
  void act_on(const RoomFailed& failure, Time now);
  void act_on(const RoomPace& pace, Time /*now*/) { lobby_->set_pace(pace); }
  void act_on(const Event& event, Time /*now*/) const { on_event(event); }
  void act_on(const RoomListing& listing, Time /*now*/) { lobby_->set_listing(listing); }
  void act_on(const PlayerKicked& kick, Time now) {
    lobby_->kick(kick.player, {DisconnectReason::REASON_KICKED, kick.reason}, now);
  }
  void act_on(const RoomClosed& closed, Time now) {
    lobby_->close_room(closed.room, {DisconnectReason::REASON_ROOM_CLOSED, closed.reason}, now);
  }
  void act_on(const JoinAnswered& answer, Time now) { lobby_->conclude_join(answer, now); }
  void act_on(const CommandAnswered& answer, Time /*now*/) { lobby_->conclude_command(answer); }

  void act_on(const TransferAsked& transfer, Time now) { lobby_->transfer(transfer, now); }
  void act_on(const TransferEnded& ending, Time now) { lobby_->conclude_transfer(ending, now); }
  void act_on(const ArrivalFailed& failure, Time now) { lobby_->defer(failure.arrival, now); }
  void act_on(const RoomEnded& ending, Time now) { lobby_->conclude_closing(ending.room, now); }
  static void act_on(const StoreReply& reply, Time now) { reply.act(now); }

  const config::Limits* limits_;
  Lobby* lobby_;
  Metrics* metrics_;
  std::uint64_t connections_made_ = 0;
  std::unordered_map<ConnectionId, std::unique_ptr<Connection>> connections_;
};

}  // namespace sidestep::server
