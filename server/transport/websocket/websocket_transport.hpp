#pragma once

#include "server/transport/transport_server.hpp"

namespace sidestep::server {

/// Answers `GET /v1/play?ticket=...`, and carries one packet in each frame. It has no socket of its
/// own.
class WebSocketTransport final : public TransportServer {
 public:
  explicit WebSocketTransport(const TransportContext& context) : context_{context} {}

  /// Nothing if the ticket is no good.
  std::optional<ConnectionId> open(std::string_view ticket,
                                   const std::shared_ptr<WebSocket>& socket, Time now);

  [[nodiscard]] JoinFields join_fields(const std::string& ticket, const Directions& directions,
                                       Time now) const override;
  [[nodiscard]] std::vector<Route> routes() override;
  [[nodiscard]] std::shared_ptr<PacketPort> make_port(Metrics& metrics) override;

 private:
  TransportContext context_;
};

/// The limits must outlive it.
std::unique_ptr<ClientLink> make_websocket_link(std::shared_ptr<WebSocket> socket,
                                                const config::Limits& limits);

OpenTransport open_websockets;

}  // namespace sidestep::server
