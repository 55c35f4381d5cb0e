#include <algorithm>
#include <array>

#include "protocol/base64.hpp"
#include "server/http/request_reader.hpp"
#include "server/http/stages.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostBytesPerWrite = 64 * 1024;
/// Writing this much costs the thread about as much as a small request does.
constexpr std::size_t kBytesPerTurn = 16 * 1024;
/// A connection past a limit has this long to say which page may read its refusal.
constexpr double kSecondsBeforeRefusal = 1;

/// Why a WebSocket must not open. Asked before the route, which would use up its ticket.
std::optional<std::string_view> handshake_fault(const HttpRequest& request, bool sent_more) {
  constexpr std::size_t kKeyBytes = 16;
  if (request.header("sec-websocket-version") != "13") return "a WebSocket needs version 13";
  const auto key = protocol::from_base64(request.header("sec-websocket-key").value_or(""));
  if (!key || key->size() != kKeyBytes) return "Sec-WebSocket-Key must be 16 bytes in base64";
  // A browser that is granted none of those it offered drops the socket as soon as it opens.
  if (!std::ranges::all_of(header_items(request.headers, "sec-websocket-protocol"),
                           [](std::string_view offer) { return offer.empty(); })) {
    return "this WebSocket has no subprotocol, so offer none";
  }
  if (sent_more) return "a WebSocket must wait for the handshake before it sends";
  return std::nullopt;
}

class HttpConnection final : public SweptConnection,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  using SweptConnection::SweptConnection;

  void start() {
    boost::system::error_code failure;
    local_ = socket().local_endpoint(failure);
    if (failure) return;
    excess_ = site().limiter.address_excess(peer_);
    if (!excess_) excess_ = site().limiter.port_excess();
    begin_request();
  }

  /// The time spent waiting for a turn is not held against the client.
  void sweep() override {
    if (const std::shared_ptr<HttpConnection> self = std::move(waiting_)) {
      return (this->*postponed_)();
    }
    if (--sweeps_left_ > 0) return;
    boost::system::error_code ignored;
    socket().cancel(ignored);
  }

  void drop() override {
    const std::shared_ptr<HttpConnection> self = std::move(waiting_);
    SweptConnection::drop();
  }

 private:
  using Step = void (HttpConnection::*)();

  HttpRequest& request() { return reader_->request; }

  /// If the client has had its share of this period, `step` is tried again at the next sweep.
  bool take_turns(int turns, Step step) {
    if (site().limiter.spend(client(), turns)) return true;
    waiting_ = shared_from_this();
    postponed_ = step;
    return false;
  }

  void begin_request() {
    count_against(peer_);
    reader_.emplace(site().limits, site().options.body_limit);
    sweeps_left_ = sweeps_in(excess_ ? kSecondsBeforeRefusal : site().limits.http_seconds);
    parse();
  }

  void read() {
    if (!take_turns(1, &HttpConnection::read)) return;
    socket().async_read_some(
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
    if (excess_) return refuse(HttpRefusal::kConnections, *excess_);
    if (reader_->has_begun() || !answered_) refuse(HttpRefusal::kRequestSeconds);
  }

  void parse() {
    const auto outcome = reader_->read(inbox_);
    if (const auto* fault = std::get_if<RequestFault>(&outcome)) {
      return refuse(fault->cause, fault->detail);
    }
    switch (std::get<RequestReader::Progress>(outcome)) {
      case RequestReader::Progress::kNeedsMore:
        return read();
      case RequestReader::Progress::kHeadRead:
        return admit();
      case RequestReader::Progress::kDone:
        return answer();
    }
  }

  void note_requester() {
    request().local = plain_address(local_.address());
    if (reader_->is_http_1_0 && !request().header("host")) {
      const protocol::HostPort self{to_string(request().local), local_.port()};
      request().headers.emplace_back("host", to_string(self));
    }
    request().identify(peer_, site().trusted_proxies);
  }

  void admit() {
    note_requester();
    // A trusted proxy's connection is its client's until the request is answered.
    if (!excess_ && request().client != peer_) {
      count_against(request().client);
      excess_ = site().limiter.address_excess(request().client);
    }
    if (excess_) return refuse(HttpRefusal::kConnections, *excess_);
    if (!reader_->expects_continue()) return parse();
    send("HTTP/1.1 100 Continue\r\n\r\n", nullptr, &HttpConnection::parse);
  }

  void answer() {
    if (request().wants_websocket) {
      if (const auto fault = handshake_fault(request(), inbox_.size() > 0)) {
        HttpResponse refusal = site().refuse(HttpRefusal::kMalformedRequest, *fault);
        refusal.headers.emplace_back("Sec-WebSocket-Version", "13");
        return respond(std::move(refusal), /*keep_alive=*/false);
      }
    }
    HttpAnswer reply = site().answer(request(), reader_->target);
    answered_ = true;
    if (auto* response = std::get_if<HttpResponse>(&reply)) {
      return respond(std::move(*response), reader_->keeps_alive());
    }
    if (const auto* start = std::get_if<LateResponse>(&reply)) {
      return (*start)([self = shared_from_this()](HttpResponse response) {
        if (!self->has_left()) self->respond(std::move(response), self->reader_->keeps_alive());
      });
    }
    serve_websocket(hand_over(), *request().header("sec-websocket-key"),
                    std::move(std::get<std::unique_ptr<WebSocketReceiver>>(reply)));
  }

  void refuse(HttpRefusal cause, std::string_view detail = {}) {
    reader_->salvage_headers();
    note_requester();
    respond(site().refuse(cause, detail), /*keep_alive=*/false);
  }

  void respond(HttpResponse response, bool keep_alive) {
    site().share_with_origin(request(), response);
    std::shared_ptr<const std::string> body = response.shared_body;
    if (!body) body = std::make_shared<const std::string>(std::move(response.body));
    const bool bodiless = response.status == 204 || response.status == 304;
    std::string head =
        response_head(response, bodiless ? std::nullopt : std::optional{body->size()}, keep_alive);
    send(std::move(head), bodiless || reader_->is_head ? nullptr : std::move(body),
         keep_alive ? &HttpConnection::begin_request : &HttpConnection::hang_up);
  }

  void send(std::string head, std::shared_ptr<const std::string> body, Step next) {
    head_ = std::move(head);
    body_ = std::move(body);
    unsent_ = {boost::asio::buffer(head_),
               body_ ? boost::asio::buffer(*body_) : boost::asio::const_buffer{}};
    after_sending_ = next;
    write();
  }

  /// The time limit is on stalling, so that a slow link still gets a large map.
  void write() {
    const std::array<boost::asio::const_buffer, 2> part{
        unsent_[0], boost::asio::buffer(unsent_[1], kMostBytesPerWrite)};
    const auto turns = static_cast<int>(1 + part[1].size() / kBytesPerTurn);
    // Connections past a limit would pile up if they waited.
    if (!excess_ && !take_turns(turns, &HttpConnection::write)) return;
    sweeps_left_ = sweeps_in(site().limits.http_seconds);
    socket().async_write_some(
        part, [self = shared_from_this()](boost::system::error_code failure, std::size_t bytes) {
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
    (this->*after_sending_)();
  }

  void hang_up() { linger_and_close(hand_over()); }

  protocol::IpAddress peer_ = client();
  boost::asio::ip::tcp::endpoint local_;
  std::optional<std::string> excess_;  // The limit on connections that this one has passed.
  int sweeps_left_ = 0;
  bool answered_ = false;

  std::shared_ptr<HttpConnection> waiting_;  // Itself, while no pending operation owns it.
  Step postponed_ = nullptr;

  boost::beast::flat_buffer inbox_;
  std::optional<RequestReader> reader_;

  std::string head_;
  std::shared_ptr<const std::string> body_;
  std::array<boost::asio::const_buffer, 2> unsent_;
  Step after_sending_ = nullptr;
};

}  // namespace

void serve_http(SiteSocket taken) { std::make_shared<HttpConnection>(std::move(taken))->start(); }

}  // namespace sidestep::server
