#include "server/transport/websocket/websocket_transport.hpp"

#include "protocol/version.hpp"

namespace sidestep::server {
namespace {

// A WebSocket with more than this still unsent, about two full snapshots, has fallen behind.
constexpr std::size_t kBehindBytes = 2400;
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
    if (!connection_) socket->close(kBadTicketCloseCode, kBadTicket);
  }

  void received(std::string_view frame) override {
    if (connection_) transport_->receive(*connection_, frame, Time::clock::now());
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

}  // namespace

struct WebSocketTransport::Peer final : Connection {
  Peer(WebSocketTransport& server, std::shared_ptr<WebSocket> opened)
      : Connection{Transport::kWebSocket}, owner{&server}, socket{std::move(opened)} {}

  void send(std::string_view packet) override {
    if (socket->queued_bytes() > kBehindBytes && !std::exchange(paused, true)) {
      owner->paused_.push_back(this);
      channel->send(Pause{id, true});
    }
    socket->send(packet);
    owner->context_.metrics.packets_sent[transport].add();
    owner->context_.metrics.bytes_sent[transport].add(packet.size());
  }

  void close(const std::optional<DisconnectNotice>& notice) override {
    if (paused) std::erase(owner->paused_, this);
    if (!notice) return;
    socket->send(disconnect_packet(*notice));
    socket->close(static_cast<std::uint16_t>(protocol::kFirstCloseCode + notice->reason),
                  notice->message);
  }

  WebSocketTransport* owner;
  std::shared_ptr<WebSocket> socket;
  bool paused = false;
};

std::optional<ConnectionId> WebSocketTransport::open(std::string_view ticket,
                                                     std::shared_ptr<WebSocket> socket, Time now) {
  const Seat* seat = context_.router.find_ticket(ticket, now);
  if (seat == nullptr) return std::nullopt;
  return context_.router.connect(*seat, std::make_unique<Peer>(*this, std::move(socket)),
                                 make_websocket_link(context_.settings.limits));
}

void WebSocketTransport::receive(ConnectionId id, std::string_view frame, Time now) {
  const auto& [settings, router, metrics] = context_;
  metrics.packets_received[Transport::kWebSocket].add();
  metrics.bytes_received[Transport::kWebSocket].add(frame.size());
  if (Connection* connection = router.find(id)) router.forward(*connection, frame, now);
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

void WebSocketTransport::sweep(Time /*now*/) {
  std::erase_if(paused_, [](Peer* peer) {
    peer->paused = peer->socket->queued_bytes() > 0;
    if (!peer->paused) peer->channel->send(Pause{peer->id, false});
    return !peer->paused;
  });
}

std::unique_ptr<TransportServer> open_websockets(const TransportContext& context,
                                                 EventLoop& /*loop*/,
                                                 const protocol::netcode::Address& /*address*/) {
  return std::make_unique<WebSocketTransport>(context);
}

}  // namespace sidestep::server
