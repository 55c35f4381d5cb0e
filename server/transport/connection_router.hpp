#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <unordered_map>
#include <unordered_set>

#include "protocol/netcode/gate.hpp"
#include "server/core/rate_limiter.hpp"
#include "server/http/websocket.hpp"
#include "server/lobby/lobby.hpp"

namespace sidestep::server {

/// The I/O thread's end of every connection. It turns tickets into connections, passes their
/// packets to the right worker, and tells the lobby when they end. It has no clock or socket.
class ConnectionRouter {
 public:
  /// What it is given must outlive it. It does not use the lobby until something arrives.
  ConnectionRouter(const config::Settings& settings, Lobby& lobby, DatagramSink& replies,
                   Metrics& metrics, Time now);

  /// The connect token that takes the ticket's holder to one of these addresses.
  [[nodiscard]] netcode::TokenBytes issue_token(const std::string& ticket,
                                                std::vector<netcode::Address> addresses,
                                                Time now) const;

  void receive_datagram(const UdpPath& path, netcode::Bytes datagram, Time now);

  /// Nothing if the ticket is no good.
  std::optional<ConnectionId> open_websocket(std::string_view ticket,
                                             std::shared_ptr<WebSocket> socket, Time now);
  void receive_frame(ConnectionId id, std::string_view frame, Time now);

  /// The client has gone: for good if it `left`, or else perhaps to resume.
  void lost(ConnectionId id, bool left, Time now);

  /// The client has been silent for too long. It is told so, and may resume.
  void time_out(ConnectionId id, Time now);

  /// Tells the client why, if there is a disconnect notice, and forgets the connection. The lobby
  /// is not told.
  void disconnect(ConnectionId id, const std::optional<DisconnectNotice>& notice);

  /// Acts on what a worker has sent.
  void read_channel(WorkerChannel& channel, Time now);

  /// Notices silent connections, and WebSockets that have caught up. Call it ten times a second.
  void sweep(Time now);

  [[nodiscard]] Transport transport_of(ConnectionId id) const;

  /// Is given each event that a script emits.
  std::function<void(const Event&)> on_event = [](const Event&) {};

 private:
  struct UdpEnd {
    netcode::Address peer;
    netcode::Opener opener;
    Time last_heard;
    bool confirmed = false;
  };
  struct Connection {
    ConnectionId id{};
    PlayerId player{};
    WorkerChannel* channel = nullptr;
    RateLimiter packets;
    QueueUsage usage;
    std::variant<UdpEnd, std::shared_ptr<WebSocket>> end;
  };

  void shake_hands(const UdpPath& path, netcode::Bytes datagram, Time now);
  Connection& connect(const Seat& seat, decltype(Connection::end) end,
                      std::optional<UdpSender> udp);
  void forward(Connection& connection, std::string_view packet, Time now);
  void send_frame(const QueuedPacket& frame);
  void act_on(const DropConnection& cut, Time now);
  void act_on(const RoomFailed& failure, Time now);
  void act_on(const RoomSlowed& report, Time now);
  void act_on(const RoomBehind& report, Time /*now*/) {
    lobby_->set_behind(report.room, report.behind);
  }
  void act_on(const Event& event, Time /*now*/) const { on_event(event); }

  const config::Settings* settings_;
  Lobby* lobby_;
  DatagramSink* replies_;
  Metrics* metrics_;
  netcode::Gate gate_;
  std::uint64_t connections_made_ = 0;
  std::unordered_map<ConnectionId, Connection> connections_;
  boost::unordered_flat_map<netcode::Address, Connection*, netcode::AddressHash> by_address_;
  std::unordered_set<ConnectionId> paused_;
};

}  // namespace sidestep::server
