#include "server/api/play_socket.hpp"

namespace sidestep::server {
namespace {

constexpr std::uint16_t kPolicyViolation = 1008;
constexpr const char* kBadTicket =
    "the ticket is used, unknown, or older than sessions.seat_seconds";

class PlaySocket final : public WebSocketReceiver {
 public:
  PlaySocket(ConnectionRouter& router, std::string_view ticket)
      : router_{&router}, ticket_{ticket} {}

  void opened(std::shared_ptr<WebSocket> socket) override {
    connection_ = router_->open_websocket(std::exchange(ticket_, {}), socket, now());
    // Another connection used the ticket while this one was shaking hands.
    if (!connection_) socket->close(kPolicyViolation, kBadTicket);
  }

  void received(std::string_view frame) override {
    if (connection_) router_->receive_frame(*connection_, frame, now());
  }

  void fell_silent() override {
    if (connection_) router_->time_out(*connection_, now());
  }

  void closed(bool by_peer_normally) override {
    if (connection_) router_->lost(*connection_, by_peer_normally, now());
  }

 private:
  static Time now() { return std::chrono::steady_clock::now(); }

  ConnectionRouter* router_;
  std::string ticket_;
  std::optional<ConnectionId> connection_;
};

}  // namespace

RouteAnswer play(const Call& call, const Lobby& lobby, ConnectionRouter& router) {
  if (!call.request.wants_websocket) {
    return Refusal{Cause::kBadRequest, "this is a WebSocket; POST /v1/join gives its URL"};
  }
  const std::string_view ticket = call.request.parameter("ticket").value_or("");
  if (lobby.find_ticket(ticket, call.now) == nullptr) {
    return Refusal{Cause::kUnknownTicket, kBadTicket};
  }
  return std::make_unique<PlaySocket>(router, ticket);
}

}  // namespace sidestep::server
