#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

#include "config/settings/words.hpp"
#include "server/http/stages.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/http/string_body.hpp>

namespace sidestep::server {
namespace {

namespace http = boost::beast::http;
using ParsedRequest = http::request<http::string_body>;

/// What a connection does once a response has gone out.
enum class AfterResponse { kNextRequest, kReadBody, kClose };

/// Whatever a handler put in a header, it cannot start another.
std::string header_line(std::string_view name, std::string_view value) {
  std::string line = fmt::format("{}: {}", name, value);
  std::erase_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
  return line + "\r\n";
}

std::string response_head(const HttpResponse& response, std::optional<std::size_t> body_bytes,
                          AfterResponse next) {
  const auto reason = http::obsolete_reason(http::int_to_status(response.status));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", response.status, std::string{reason});
  if (body_bytes) {
    head += header_line("Content-Type", response.content_type);
    head += header_line("Content-Length", std::to_string(*body_bytes));
    head += header_line("X-Content-Type-Options", "nosniff");
  }
  for (const auto& [name, value] : response.headers) head += header_line(name, value);
  head += header_line("Connection", next == AfterResponse::kClose ? "close" : "keep-alive");
  return head + "\r\n";
}

bool asks_for_websocket(const ParsedRequest& request) {
  return request.method() == http::verb::get && request.version() >= 11 &&
         http::token_list{request[http::field::connection]}.exists("upgrade") &&
         http::token_list{request[http::field::upgrade]}.exists("websocket");
}

bool is_sound_handshake(const HttpRequest& request) {
  constexpr std::size_t kKeyCharacters = 24;
  return request.header("sec-websocket-version") == "13" &&
         request.header("sec-websocket-key").value_or("").size() == kKeyCharacters;
}

class HttpConnection final : public SweptConnection,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(std::shared_ptr<HttpSite> owner, TcpSocket socket)
      : SweptConnection{std::move(owner)}, socket_{std::move(socket)} {}

  void start() {
    boost::system::error_code failure;
    peer_ = plain_address(socket_.remote_endpoint(failure).address());
    if (!failure) local_ = socket_.local_endpoint(failure);
    if (failure) return;
    if (std::ssize(site().connections) > site().limits.connections) {
      return refuse(HttpRefusal::kConnections);
    }
    begin_request();
  }

  void sweep() override {
    if (--sweeps_left_ > 0) return;
    boost::system::error_code ignored;
    socket_.cancel(ignored);
  }

  void drop() override {
    close_quietly(socket_);
    leave();
  }

 private:
  void begin_request() {
    parser_.emplace();
    parser_->header_limit(site().limits.http_header_bytes);
    parser_->body_limit(site().limits.http_body_bytes);
    header_bytes_ = 0;
    sweeps_left_ = sweeps_in(site().limits.http_seconds);
    parse();
  }

  void read() {
    socket_.async_read_some(
        inbox_.prepare(2048),
        [self = shared_from_this()](boost::system::error_code failure, std::size_t bytes) {
          if (self->has_left()) return;
          self->inbox_.commit(bytes);
          if (!failure) return self->parse();
          if (failure == boost::asio::error::operation_aborted) self->timed_out();
        });
  }

  /// A kept-alive connection that has gone idle has done nothing wrong.
  void timed_out() {
    if (parser_->got_some() || !answered_) refuse(HttpRefusal::kRequestSeconds);
  }

  void parse() {
    const std::size_t header_limit = site().limits.http_header_bytes;
    while (inbox_.size() > 0 && !parser_->is_done()) {
      const bool in_header = !parser_->is_header_done();
      boost::system::error_code failure;
      const std::size_t used = parser_->put(inbox_.data(), failure);
      inbox_.consume(used);
      // Beast limits the request line and the fields separately, and a chunk's header not at all.
      const bool starved = failure == http::error::need_more;
      if (in_header) header_bytes_ += used;
      const std::size_t framing = (in_header ? header_bytes_ : 0) + (starved ? inbox_.size() : 0);
      if (failure == http::error::header_limit || framing > header_limit) {
        return refuse(HttpRefusal::kHeaderBytes);
      }
      if (failure == http::error::body_limit) return refuse(HttpRefusal::kBodyBytes);
      if (starved) break;
      if (failure) return refuse(HttpRefusal::kMalformedRequest, failure.message());
      if (!in_header || !parser_->is_header_done()) continue;
      keep_headers();
      if (waits_for_permission()) {
        return send("HTTP/1.1 100 Continue\r\n\r\n", nullptr, AfterResponse::kReadBody);
      }
    }
    parser_->is_done() ? answer() : read();
  }

  [[nodiscard]] bool waits_for_permission() const {
    return !parser_->is_done() && parser_->get().version() >= 11 &&
           boost::beast::iequals(parser_->get()[http::field::expect], "100-continue");
  }

  [[nodiscard]] bool is_head() const {
    return parser_ && parser_->get().method() == http::verb::head;
  }

  /// Now, because Beast would mix in a chunked body's trailers, which no proxy has vetted.
  void keep_headers() {
    headers_.clear();
    for (const auto& field : parser_->get()) {
      headers_.emplace_back(config::ascii_lower(std::string{field.name_string()}),
                            std::string{field.value()});
    }
  }

  HttpRequest take_request() {
    ParsedRequest& parsed = parser_->get();
    HttpRequest request{.method = is_head() ? "GET" : std::string{parsed.method_string()},
                        .headers = std::move(headers_),
                        .body = std::move(parsed.body()),
                        .wants_websocket = asks_for_websocket(parsed),
                        .local = plain_address(local_.address())};
    if (parsed.version() < 11 && !request.header("host")) {
      const config::HostPort self{to_string(request.local), local_.port()};
      request.headers.emplace_back("host", to_string(self));
    }
    return request;
  }

  void answer() {
    HttpRequest request = take_request();
    if (request.wants_websocket && (!is_sound_handshake(request) || inbox_.size() > 0)) {
      return refuse(HttpRefusal::kMalformedRequest,
                    "a WebSocket needs version 13 and a key, and must wait for the handshake");
    }
    HttpAnswer reply = site().answer(request, std::string{parser_->get().target()}, peer_);
    answered_ = true;
    const auto next = parser_->keep_alive() ? AfterResponse::kNextRequest : AfterResponse::kClose;
    if (auto* response = std::get_if<HttpResponse>(&reply)) {
      return respond(std::move(*response), next);
    }
    if (const auto* start = std::get_if<LateResponse>(&reply)) {
      return (*start)([self = shared_from_this(), request, next](HttpResponse response) {
        if (self->has_left()) return;
        share_with_origin(request, response);
        self->respond(std::move(response), next);
      });
    }
    leave();
    serve_websocket(shared_site(), std::move(socket_), *request.header("sec-websocket-key"),
                    std::move(std::get<std::unique_ptr<WebSocketReceiver>>(reply)));
  }

  void refuse(HttpRefusal cause, std::string_view detail = {}) {
    respond(site().refuse(cause, detail), AfterResponse::kClose);
  }

  void respond(HttpResponse response, AfterResponse next) {
    std::shared_ptr<const std::string> body = response.shared_body;
    if (!body) body = std::make_shared<const std::string>(std::move(response.body));
    const bool bodiless = response.status == 204 || response.status == 304;
    std::string head =
        response_head(response, bodiless ? std::nullopt : std::optional{body->size()}, next);
    send(std::move(head), bodiless || is_head() ? nullptr : std::move(body), next);
  }

  void send(std::string head, std::shared_ptr<const std::string> body, AfterResponse next) {
    head_ = std::move(head);
    body_ = std::move(body);
    unsent_ = {boost::asio::buffer(head_),
               body_ ? boost::asio::buffer(*body_) : boost::asio::const_buffer{}};
    next_ = next;
    write();
  }

  /// The time limit is on stalling, so that a slow link still gets a large map.
  void write() {
    sweeps_left_ = sweeps_in(site().limits.http_seconds);
    socket_.async_write_some(
        unsent_, [self = shared_from_this()](boost::system::error_code failure, std::size_t bytes) {
          if (self->has_left()) return;
          if (!failure) return self->wrote(bytes);
          if (failure == boost::asio::error::operation_aborted) {
            self->site().options.refused(HttpRefusal::kRequestSeconds);
          }
        });
  }

  void wrote(std::size_t bytes) {
    const std::size_t of_head = std::min(bytes, unsent_[0].size());
    unsent_[0] += of_head;
    unsent_[1] += bytes - of_head;
    if (boost::asio::buffer_size(unsent_) > 0) return write();
    body_.reset();
    switch (next_) {
      case AfterResponse::kNextRequest:
        return begin_request();
      case AfterResponse::kReadBody:
        return parse();
      case AfterResponse::kClose:
        leave();
        return linger_and_close(shared_site(), std::move(socket_));
    }
  }

  TcpSocket socket_;
  config::IpAddress peer_;
  boost::asio::ip::tcp::endpoint local_;
  int sweeps_left_ = 0;
  bool answered_ = false;

  boost::beast::flat_buffer inbox_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::size_t header_bytes_ = 0;
  NamedValues headers_;

  std::string head_;
  std::shared_ptr<const std::string> body_;
  std::array<boost::asio::const_buffer, 2> unsent_;
  AfterResponse next_ = AfterResponse::kClose;
};

}  // namespace

void serve_http(std::shared_ptr<HttpSite> site, TcpSocket socket) {
  std::make_shared<HttpConnection>(std::move(site), std::move(socket))->start();
}

}  // namespace sidestep::server
