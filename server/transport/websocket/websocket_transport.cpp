#include "server/transport/websocket/websocket_transport.hpp"

#include "protocol/version.hpp"

namespace sidestep::server {
namespace {

constexpr std::uint16_t kBadTicketCloseCode = 1008;
constexpr const char* kBadTicket =
    "the ticket is used, unknown, or older than sessions.seat_seconds";

class PlaySocket final : public WebSocketReceiver {
 public:
  PlaySocket(WebSocketTransport& transport, ConnectionRouter& router, std::string_view ticket)
      : transport_{&transport}, router_{&router}, ticket_{ticket} {}

  void opened(std::shared_ptr<WebSocket> socket) override {
    connection_ = transport_->open(std::exchange(ticket_, {}), socket, Time::clock::now());
    // Another connection used the ticket while this one was shaking hands.
    if (!connection_) socket->close(kBadTicketCloseCode, kBadTicket, {});
  }

  void fell_silent() override {
    if (connection_) router_->time_out(*connection_, Time::clock::now());
  }

  void closed(bool by_peer_normally) override {
    if (connection_) router_->lost(*connection_, by_peer_normally, Time::clock::now());
  }

 private:
  WebSocketTransport* transport_;
  ConnectionRouter* router_;
  std::string ticket_;
  std::optional<ConnectionId> connection_;
};

class WebSocketPeer final : public Connection {
 public:
  WebSocketPeer(std::shared_ptr<WebSocket> socket, Metrics& metrics)
      : Connection{Transport::kWebSocket}, socket_{std::move(socket)}, metrics_{&metrics} {}

  // A copy, since it may lead to this being destroyed.
  void attend() override {
    const std::shared_ptr<WebSocket> socket = socket_;
    socket->attend();
  }

  void close(const std::optional<DisconnectNotice>& notice) override {
    if (!notice) return;
    const std::string packet = disconnect_packet(*notice);
    socket_->close(static_cast<std::uint16_t>(protocol::kFirstCloseCode + notice->reason),
                   notice->message, packet);
    metrics_->packets_sent[transport].add();
    metrics_->bytes_sent[transport].add(packet.size());
  }

 private:
  std::shared_ptr<WebSocket> socket_;
  Metrics* metrics_;
};

}  // namespace

std::optional<ConnectionId> WebSocketTransport::open(std::string_view ticket,
                                                     const std::shared_ptr<WebSocket>& socket,
                                                     Time now) {
  const Seat* seat = context_.router.find_ticket(ticket, now);
  if (seat == nullptr) return std::nullopt;
  return context_.router.connect(*seat, std::make_unique<WebSocketPeer>(socket, context_.metrics),
                                 make_websocket_link(socket, context_.settings.limits));
}

JoinFields WebSocketTransport::join_fields(const std::string& ticket, const Directions& directions,
                                           Time /*now*/) const {
  return {{"websocket_url", directions.websocket_base + "/v1/play?ticket=" + ticket}};
}

std::vector<Route> WebSocketTransport::routes() {
  const auto play = [this](const Call& call) -> RouteAnswer {
    if (!call.request.wants_websocket) {
      return Refusal{Cause::kBadRequest, "this is a WebSocket; POST /v1/join gives its URL"};
    }
    const std::string_view ticket = call.request.parameter("ticket").value_or("");
    if (context_.router.find_ticket(ticket, call.now) == nullptr) {
      return Refusal{Cause::kUnknownTicket, kBadTicket};
    }
    return std::make_unique<PlaySocket>(*this, context_.router, ticket);
  };
  return {{"GET", "/v1/play", play}};
}

std::unique_ptr<TransportServer> open_websockets(const TransportContext& context,
                                                 EventLoop& /*loop*/,
                                                 const protocol::netcode::Address& /*address*/) {
  return std::make_unique<WebSocketTransport>(context);
}

}  // namespace sidestep::server
