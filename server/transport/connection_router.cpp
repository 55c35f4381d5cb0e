#include "server/transport/connection_router.hpp"

namespace sidestep::server {

ConnectionId ConnectionRouter::connect(const Seat& seat, std::unique_ptr<Connection> connection,
                                       std::unique_ptr<ClientLink> link) {
  const ConnectionId id{++connections_made_};
  connection->id = id;
  connection->player = seat.profile.id;
  connection->channel = seat.room->channel;
  connection->packets = PacketLimiter{limits_->packets_per_second};
  seat.room->channel->send(Connect{id, seat.room->id, seat.profile, std::move(link)});
  lobby_->connected(seat.profile.id, id);
  connections_.emplace(id, std::move(connection));
  return id;
}

void ConnectionRouter::forward(Connection& connection, std::string_view packet, Time now) const {
  if (connection.packets.admits(packet, now)) {
    connection.channel->forward({connection.id, now, packet}, connection.usage, *metrics_);
  } else if (connection.usage.may_complain(Cause::kTooManyPackets, now, *metrics_)) {
    connection.channel->send(Refuse{connection.id, connection.packets.refusal()});
  }
}

void ConnectionRouter::lost(ConnectionId id, bool left, Time now) {
  const Connection* connection = find(id);
  if (connection == nullptr) return;
  const PlayerId player = connection->player;
  disconnect(id, std::nullopt);
  left ? lobby_->left(player, now) : lobby_->dropped(player, now);
}

void ConnectionRouter::time_out(ConnectionId id, Time now) {
  act_on(
      DropConnection{
          id, {DisconnectReason::REASON_TIMED_OUT, "nothing came for sessions.timeout_seconds"}},
      now);
}

void ConnectionRouter::disconnect(ConnectionId id, const std::optional<DisconnectNotice>& notice) {
  const std::unique_ptr<Connection> connection = std::move(connections_.extract(id).mapped());
  connection->channel->send(CloseConnection{id, notice});
  if (notice) metrics_->disconnects[notice->reason].add();
  connection->close(notice);
}

void ConnectionRouter::read_reports(Mailbox<Report>& reports, Time now) {
  for (const Report& report : reports.take_all()) {
    std::visit([&](const auto& each) { act_on(each, now); }, report);
  }
}

void ConnectionRouter::act_on(const DropConnection& drop, Time now) {
  const Connection* connection = find(drop.connection);
  if (connection == nullptr) return;
  const PlayerId player = connection->player;
  if (drop.notice.reason == DisconnectReason::REASON_NO_SPACE) {
    lobby_->kick(player, drop.notice, now);
  } else {
    disconnect(drop.connection, drop.notice);
    lobby_->dropped(player, now);
  }
}

void ConnectionRouter::act_on(const RoomFailed& failure, Time now) {
  metrics_->rooms_failed.add();
  lobby_->fail_room(failure.room, failure.message, now);
}

}  // namespace sidestep::server
