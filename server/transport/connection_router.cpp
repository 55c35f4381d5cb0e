#include "server/transport/connection_router.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/version.hpp"

namespace sidestep::server {
namespace {

// A WebSocket with more than this still unsent, about two full snapshots, has fallen behind.
constexpr std::size_t kBehindBytes = 2400;

std::chrono::seconds whole_seconds(double seconds) {
  return std::max(std::chrono::ceil<std::chrono::seconds>(from_seconds(seconds)),
                  std::chrono::seconds{1});
}

std::string_view ticket_in(const netcode::UserData& data) {
  return {reinterpret_cast<const char*>(data.data()), kSecretLength};
}

}  // namespace

ConnectionRouter::ConnectionRouter(const config::Settings& settings, Lobby& lobby,
                                   DatagramSink& replies, Metrics& metrics, Time now)
    : settings_{&settings},
      lobby_{&lobby},
      replies_{&replies},
      metrics_{&metrics},
      gate_{{.max_pending = static_cast<std::size_t>(settings.limits.pending_handshakes)},
            now,
            std::chrono::system_clock::now()} {}

netcode::TokenBytes ConnectionRouter::issue_token(const std::string& ticket,
                                                  std::vector<netcode::Address> addresses,
                                                  Time now) const {
  netcode::Invitation invitation{.addresses = std::move(addresses),
                                 .lifetime = whole_seconds(settings_->sessions.seat_seconds + 1),
                                 .timeout = whole_seconds(settings_->sessions.timeout_seconds)};
  std::ranges::copy(ticket, invitation.user_data.begin());
  return gate_.issue(invitation, now);
}

void ConnectionRouter::receive_datagram(const UdpPath& path, netcode::Bytes datagram, Time now) {
  metrics_->packets_received[Transport::kUdp].add();
  metrics_->bytes_received[Transport::kUdp].add(datagram.size());
  const auto known = by_address_.find(path.peer);
  if (known == by_address_.end()) return shake_hands(path, datagram, now);

  Connection& connection = *known->second;
  auto& end = std::get<UdpEnd>(connection.end);
  netcode::PacketBuffer plain;
  const netcode::Opened opened = end.opener.open(datagram, plain);
  if (const auto* drop = std::get_if<netcode::Drop>(&opened)) {
    return metrics_->datagrams_dropped[*drop].add();
  }
  const auto& packet = std::get<netcode::Packet>(opened);
  if (packet.type == netcode::PacketType::kDisconnect) return lost(connection.id, true, now);
  end.last_heard = now;
  const bool first = !std::exchange(end.confirmed, true);
  if (packet.type == netcode::PacketType::kPayload) {
    forward(connection, {reinterpret_cast<const char*>(packet.body.data()), packet.body.size()},
            now);
  } else if (first) {
    forward(connection, {}, now);  // An empty packet tells the worker that the client is there.
  }
}

void ConnectionRouter::shake_hands(const UdpPath& path, netcode::Bytes datagram, Time now) {
  const Seat* seat = nullptr;
  netcode::Gate::Outcome outcome =
      gate_.receive(path.peer, datagram, now, [&](std::uint64_t, const netcode::UserData& data) {
        seat = lobby_->find_ticket(ticket_in(data), now);
        if (seat == nullptr) metrics_->refusals[Cause::kUnknownTicket].add();
        return seat != nullptr;
      });
  if (const auto* drop = std::get_if<netcode::Drop>(&outcome)) {
    metrics_->datagrams_dropped[*drop].add();
  } else if (const auto* reply = std::get_if<netcode::Reply>(&outcome)) {
    replies_->send(path, reply->datagram);
    metrics_->packets_sent[Transport::kUdp].add();
    metrics_->bytes_sent[Transport::kUdp].add(reply->datagram.size());
  } else {
    auto& made = std::get<netcode::Connection>(outcome);
    by_address_[path.peer] = &connect(*seat, UdpEnd{path.peer, std::move(made.opener), now},
                                      UdpSender{path, std::move(made.sealer)});
  }
}

std::optional<ConnectionId> ConnectionRouter::open_websocket(std::string_view ticket,
                                                             std::shared_ptr<WebSocket> socket,
                                                             Time now) {
  const Seat* seat = lobby_->find_ticket(ticket, now);
  if (seat == nullptr) return std::nullopt;
  return connect(*seat, std::move(socket), std::nullopt).id;
}

ConnectionRouter::Connection& ConnectionRouter::connect(const Seat& seat,
                                                        decltype(Connection::end) end,
                                                        std::optional<UdpSender> udp) {
  const ConnectionId id{++connections_made_};
  lobby_->connected(seat.profile.id, id);
  seat.room->channel->send(Connect{id, seat.room->id, seat.profile, std::move(udp)});
  Connection connection{.id = id,
                        .player = seat.profile.id,
                        .channel = seat.room->channel,
                        .packets = RateLimiter{settings_->limits.packets_per_second},
                        .end = std::move(end)};
  return connections_.emplace(id, std::move(connection)).first->second;
}

void ConnectionRouter::receive_frame(ConnectionId id, std::string_view frame, Time now) {
  metrics_->packets_received[Transport::kWebSocket].add();
  metrics_->bytes_received[Transport::kWebSocket].add(frame.size());
  const auto found = connections_.find(id);
  if (found != connections_.end()) forward(found->second, frame, now);
}

void ConnectionRouter::forward(Connection& connection, std::string_view packet, Time now) {
  WorkerChannel& channel = *connection.channel;
  // A large frame counts as many packets, or a few clients could fill the worker's queue.
  const auto weight = static_cast<int>(1 + packet.size() / (netcode::kMaxPayloadBytes + 1));
  const bool allowed = connection.packets.spend(now, weight);
  if (allowed && channel.receive({connection.id, now, packet}, connection.usage)) return;
  const Cause cause = allowed ? Cause::kWorkerQueueFull : Cause::kTooManyPackets;
  if (!connection.usage.complaints.spend(now)) return metrics_->refusals[cause].add();
  channel.send(Refuse{
      connection.id,
      allowed
          ? worker_queue_full()
          : Refusal{cause, fmt::format("packets came faster than limits.packets_per_second ({})",
                                       settings_->limits.packets_per_second)}});
}

void ConnectionRouter::lost(ConnectionId id, bool left, Time now) {
  const auto found = connections_.find(id);
  if (found == connections_.end()) return;
  const PlayerId player = found->second.player;
  disconnect(id, std::nullopt);
  if (left) {
    lobby_->left(player, now);
  } else {
    lobby_->dropped(player, now);
  }
}

void ConnectionRouter::disconnect(ConnectionId id, const std::optional<DisconnectNotice>& notice) {
  const auto taken = connections_.extract(id);
  const Connection& connection = taken.mapped();
  connection.channel->send(CloseConnection{id, notice});
  paused_.erase(id);
  if (notice) metrics_->disconnects[notice->reason].add();
  if (const auto* udp = std::get_if<UdpEnd>(&connection.end)) {
    by_address_.erase(udp->peer);
  } else if (notice) {
    WebSocket& socket = *std::get<std::shared_ptr<WebSocket>>(connection.end);
    socket.send(disconnect_packet(*notice));
    socket.close(static_cast<std::uint16_t>(protocol::kFirstCloseCode + notice->reason),
                 notice->message);
  }
}

void ConnectionRouter::read_channel(WorkerChannel& channel, Time now) {
  channel.frames.drain(channel.frames.arrived_mark(),
                       [this](const QueuedPacket& frame) { send_frame(frame); });
  for (const Report& report : channel.reports.take_all()) {
    std::visit([&](const auto& each) { act_on(each, now); }, report);
  }
}

void ConnectionRouter::send_frame(const QueuedPacket& frame) {
  const auto found = connections_.find(frame.connection);
  if (found == connections_.end()) return;
  WebSocket& socket = *std::get<std::shared_ptr<WebSocket>>(found->second.end);
  if (socket.queued_bytes() > kBehindBytes && paused_.insert(frame.connection).second) {
    found->second.channel->send(Pause{frame.connection, true});
  }
  socket.send(std::string{frame.bytes});
  metrics_->packets_sent[Transport::kWebSocket].add();
  metrics_->bytes_sent[Transport::kWebSocket].add(frame.bytes.size());
}

void ConnectionRouter::act_on(const DropConnection& cut, Time now) {
  const auto found = connections_.find(cut.connection);
  if (found == connections_.end()) return;
  const PlayerId player = found->second.player;
  if (cut.notice.reason == v1::Disconnect::REASON_NO_SPACE) {
    lobby_->kick(player, cut.notice, now);
  } else {
    disconnect(cut.connection, cut.notice);
    lobby_->dropped(player, now);
  }
}

void ConnectionRouter::act_on(const RoomFailed& failure, Time now) {
  metrics_->rooms_failed.add();
  lobby_->close_room(failure.room, {v1::Disconnect::REASON_ROOM_FAILED, failure.message}, now);
}

void ConnectionRouter::act_on(const RoomSlowed& report, Time /*now*/) {
  lobby_->set_slowed(report.room, report.slowed);
}

void ConnectionRouter::sweep(Time now) {
  gate_.expire(now);
  std::erase_if(paused_, [this](ConnectionId id) {
    const Connection& connection = connections_.at(id);
    if (std::get<std::shared_ptr<WebSocket>>(connection.end)->queued_bytes() > 0) return false;
    connection.channel->send(Pause{id, false});
    return true;
  });

  const Time heard_since = now - from_seconds(settings_->sessions.timeout_seconds);
  std::vector<ConnectionId> silent;
  for (const auto& [address, connection] : by_address_) {
    if (std::get<UdpEnd>(connection->end).last_heard < heard_since)
      silent.push_back(connection->id);
  }
  for (const ConnectionId id : silent) time_out(id, now);
}

void ConnectionRouter::time_out(ConnectionId id, Time now) {
  act_on(
      DropConnection{
          id, {v1::Disconnect::REASON_TIMED_OUT, "nothing came for sessions.timeout_seconds"}},
      now);
}

Transport ConnectionRouter::transport_of(ConnectionId id) const {
  return std::holds_alternative<UdpEnd>(connections_.at(id).end) ? Transport::kUdp
                                                                 : Transport::kWebSocket;
}

}  // namespace sidestep::server
