#pragma once

#include <functional>
#include <limits>
#include <variant>

#include "config/settings/settings.hpp"
#include "protocol/netcode/address.hpp"
#include "server/core/refusal.hpp"
#include "server/http/message.hpp"
#include "server/http/websocket.hpp"

namespace boost::asio {
class io_context;
}

namespace sidestep::server {

struct HttpSite;

using Respond = std::function<void(HttpResponse)>;
/// Starts slow work, which must end by calling its argument once, on the I/O thread.
using LateResponse = std::function<void(Respond)>;

/// A response, now or later, or the receiver of the WebSocket that the request asked for.
using HttpAnswer = std::variant<HttpResponse, LateResponse, std::unique_ptr<WebSocketReceiver>>;

struct BodyLimit {
  std::int64_t bytes = 0;
  std::string_view name;  ///< For the refusal. A literal.
};
/// From a request's method and headers, any limit that is to replace a lower
/// `limits.http_body_bytes`.
using FindBodyLimit = std::function<std::optional<BodyLimit>(const HttpRequest& head)>;

struct HttpOptions {
  std::string host = "127.0.0.1";  ///< An address or a name. "::" takes IPv4 as well.
  int port = 0;                    ///< 0 takes any free port.
  /// Returns at once. If it throws, the client gets a 500.
  std::function<HttpAnswer(const HttpRequest&)> handler;
  std::function<void(HttpRefusal)> refused = [](HttpRefusal) {};
  /// The most descriptors that this port's connections may take. It is asked at every sweep.
  std::function<int()> descriptors = [] { return std::numeric_limits<int>::max(); };
  FindBodyLimit body_limit;  ///< It may be left out.
};

/// HTTP/1.1 and WebSocket on one port. All but a WebSocket's messages is dealt with on the one
/// thread that runs `io`.
class HttpServer {
 public:
  /// Binds and listens, or throws std::runtime_error naming the address and the cause. It keeps a
  /// copy of the limits, allowed origins, trusted proxies and session timeout in `settings`.
  HttpServer(boost::asio::io_context& io, const config::Settings& settings,
             const HttpOptions& options);
  /// Drops every connection. Call it on the I/O thread or while `io` is not running.
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  [[nodiscard]] const protocol::netcode::Address& address() const { return address_; }

  /// Open connections, WebSockets included.
  [[nodiscard]] int connections() const;
  /// WebSockets that are open or still flushing.
  [[nodiscard]] int websockets() const;

 private:
  class Listener;
  std::shared_ptr<HttpSite> site_;
  std::shared_ptr<Listener> listener_;
  protocol::netcode::Address address_;
};

}  // namespace sidestep::server
