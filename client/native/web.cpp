// HTTP requests and the WebSocket. They share a file because Beast is so slow to compile.
#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "client/native/endpoint.hpp"
#include "client/native/http.hpp"
#include "client/native/packet_socket.hpp"
#include "protocol/version.hpp"

namespace sidestep::client {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;
using TcpSocket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

constexpr std::chrono::seconds kConnectTimeout{10};
constexpr std::chrono::seconds kResponseTimeout{30};
constexpr std::size_t kMaxBodyBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxFrameBytes = std::size_t{16} << 20;

std::vector<tcp::endpoint> endpoints_of(Io& io, const Url& url) {
  std::vector<tcp::endpoint> endpoints;
  for (const auto& address : io.resolve(url)) {
    endpoints.push_back(to_endpoint<tcp::endpoint>(address));
  }
  return endpoints;
}

class HttpExchange : public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(Io& io, const HttpRequest& request, std::function<void(Result<HttpResponse>)> done)
      : socket_{io.context()},
        timer_{io.context()},
        authority_{request.url.authority()},
        request_{request.json.empty() ? http::verb::get : http::verb::post, request.url.target, 11},
        done_{std::move(done)} {
    request_.set(http::field::host, authority_);
    request_.keep_alive(false);
    if (!request.bearer.empty()) {
      request_.set(http::field::authorization, "Bearer " + request.bearer);
    }
    if (!request.json.empty()) request_.set(http::field::content_type, "application/json");
    request_.body() = request.json;
    request_.prepare_payload();
    parser_.body_limit(kMaxBodyBytes);
  }

  void start(const std::vector<tcp::endpoint>& endpoints) {
    allow(kConnectTimeout);
    asio::async_connect(socket_, endpoints, then(&HttpExchange::write));
  }

  void finish(Result<HttpResponse> result) {
    if (!done_) return;
    timer_.cancel();
    error_code ignored;
    std::ignore = socket_.close(ignored);
    std::exchange(done_, nullptr)(std::move(result));
  }

 private:
  /// A handler that takes the next step unless this one failed.
  struct Then {
    std::shared_ptr<HttpExchange> self;
    void (HttpExchange::*step)();

    void operator()(error_code error, const auto& /*detail*/) const {
      error ? self->fail(error) : (*self.*step)();
    }
  };
  Then then(void (HttpExchange::*step)()) { return {shared_from_this(), step}; }

  void allow(std::chrono::seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([self = shared_from_this()](error_code error) {
      if (!error) self->fail(asio::error::timed_out);
    });
  }

  void write() {
    connected_ = true;
    allow(kResponseTimeout);
    http::async_write(socket_, request_, then(&HttpExchange::read));
  }

  void read() { http::async_read(socket_, buffer_, parser_, then(&HttpExchange::succeed)); }

  void succeed() {
    auto response = parser_.release();
    finish(HttpResponse{response.result_int(), std::move(response.body()),
                        std::string{response[http::field::location]}});
  }

  void fail(error_code error) {
    finish(Error{"unreachable",
                 connected_
                     ? fmt::format("no HTTP response from {}: {}; if that port speaks https, "
                                   "note that this client has no TLS",
                                   authority_, error.message())
                     : fmt::format("cannot reach {}: {}", authority_, error.message())});
  }

  TcpSocket socket_;
  asio::steady_timer timer_;
  std::string authority_;
  bool connected_ = false;
  http::request<http::string_body> request_;
  beast::flat_buffer buffer_;
  http::response_parser<http::string_body> parser_;
  std::function<void(Result<HttpResponse>)> done_;
};

class WebSocket final : public PacketSocket, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(Io& io, Url url, Listener& to_tell)
      : PacketSocket{to_tell}, stream_{io.context()}, url_{std::move(url)} {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(kMaxFrameBytes);
  }

  void start(const std::vector<tcp::endpoint>& endpoints) {
    asio::async_connect(stream_.next_layer(), endpoints, then(&WebSocket::upgrade));
  }

  [[nodiscard]] bool ready() const override {
    return open_ && !writing_ && !leaving_ && !dropped();
  }

  void send(std::span<const std::uint8_t> packet, Time /*now*/) override {
    writing_ = true;
    outgoing_.assign(packet.begin(), packet.end());
    stream_.async_write(asio::buffer(outgoing_),
                        [self = shared_from_this()](error_code error, std::size_t) {
                          // A failure is left to the read, which may yet find the server's reason
                          // for closing.
                          self->writing_ = error.failed();
                          if (self->ready()) self->listener->flush(clock_now());
                        });
  }

  void update(Time /*now*/) override {}

  void leave() override {
    if (!open_) drop();
    if (dropped() || std::exchange(leaving_, true)) return;
    stream_.async_close(websocket::close_code::normal,
                        [self = shared_from_this()](error_code) { self->drop(); });
  }

  void drop() override {
    listener = nullptr;
    error_code ignored;
    std::ignore = stream_.next_layer().close(ignored);
  }

 private:
  /// A handler that takes the next step unless this one failed.
  struct Then {
    std::shared_ptr<WebSocket> self;
    void (WebSocket::*step)();

    void operator()(error_code error, const auto&... /*detail*/) const {
      if (self->dropped() || self->leaving_) return;
      error ? self->end(self->ending_after(error)) : (*self.*step)();
    }
  };
  Then then(void (WebSocket::*step)()) { return {shared_from_this(), step}; }

  void upgrade() {
    error_code ignored;
    std::ignore = stream_.next_layer().set_option(tcp::no_delay{true}, ignored);
    stream_.async_handshake(response_, url_.authority(), url_.target, then(&WebSocket::opened));
  }

  void opened() {
    open_ = true;
    response_ = {};
    read();
    listener->flush(clock_now());
  }

  void read() { stream_.async_read(incoming_, then(&WebSocket::deliver)); }

  void deliver() {
    const std::size_t size = incoming_.size();
    const std::size_t header_bytes = size < 126 ? 2 : size < 65536 ? 4 : 10;
    bytes_received += header_bytes + size;
    listener->received({static_cast<const std::uint8_t*>(incoming_.cdata().data()), size},
                       clock_now());
    incoming_.clear();
    if (!dropped()) read();
  }

  [[nodiscard]] Ending ending_after(error_code error) const {
    const websocket::close_reason& close = stream_.reason();
    if (close.code != websocket::close_code::none) {
      return ending_for(close.code - protocol::kFirstCloseCode, close.reason.c_str());
    }
    if (error == websocket::error::upgrade_declined) {
      return {"denied", fmt::format("the server refused the WebSocket with HTTP {}: {:.200}",
                                    response_.result_int(), response_.body())};
    }
    return {open_ ? "connection_lost" : "unreachable",
            fmt::format("the WebSocket to {} failed: {}", url_.authority(), error.message())};
  }

  websocket::stream<TcpSocket, false> stream_;
  Url url_;
  websocket::response_type response_;
  beast::flat_buffer incoming_;
  std::vector<std::uint8_t> outgoing_;
  bool open_ = false;
  bool writing_ = false;
  bool leaving_ = false;
};

}  // namespace

void http_fetch(Io& io, const HttpRequest& request,
                std::function<void(Result<HttpResponse>)> done) {
  const auto exchange = std::make_shared<HttpExchange>(io, request, std::move(done));
  try {
    exchange->start(endpoints_of(io, request.url));
  } catch (const Error& error) {
    asio::post(io.context(), [exchange, error] { exchange->finish(error); });
  }
}

std::shared_ptr<PacketSocket> open_websocket(Io& io, const Url& url,
                                             PacketSocket::Listener& listener) {
  auto socket = std::make_shared<WebSocket>(io, url, listener);
  socket->start(endpoints_of(io, url));
  return socket;
}

}  // namespace sidestep::client
