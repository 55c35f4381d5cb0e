#pragma once

#include "server/transport/transport_server.hpp"

namespace sidestep::server {

/// Answers `GET /v1/play?ticket=...`, and carries one packet in each frame. It has no socket of its
/// own.
class WebSocketTransport final : public TransportServer {
 public:
  explicit WebSocketTransport(const TransportContext& context) : context_{context} {}

  /// Nothing if the ticket is no good.
  std::optional<ConnectionId> open(std::string_view ticket, std::shared_ptr<WebSocket> socket,
                                   Time now);
  void receive(ConnectionId id, std::string_view frame, Time now);

  [[nodiscard]] JoinFields join_fields(const std::string& ticket, const Directions& directions,
                                       Time now) const override;
  [[nodiscard]] std::vector<Route> routes() override;
  /// Notices the paused sockets that have caught up.
  void sweep(Time now) override;

 private:
  struct Peer;

  TransportContext context_;
  std::vector<Peer*> paused_;
};

/// The limits must outlive it.
std::unique_ptr<ClientLink> make_websocket_link(const config::Limits& limits);

OpenTransport open_websockets;

}  // namespace sidestep::server
