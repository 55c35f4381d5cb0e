#include <algorithm>
#include <deque>
#include <exception>

#include "server/core/log.hpp"
#include "server/http/response_head.hpp"
#include "server/http/stages.hpp"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace sidestep::server {
namespace {

namespace websocket = boost::beast::websocket;

/// The kernel doubles it. Left to itself it would hold megabytes of stale snapshots for a client
/// that has stopped reading, and we would not know.
constexpr int kWebSocketSendBufferBytes = 32 * 1024;
constexpr std::size_t kUsualFrameBytes = 256;

/// A socket whose teardown is left to us. Beast's own waits for the peer to hang up before it
/// reports why the WebSocket ended.
struct FrameSocket : TcpSocket {
  explicit FrameSocket(TcpSocket socket) : TcpSocket{std::move(socket)} {}
};

template <class Handler>
void async_teardown(boost::beast::role_type, FrameSocket& socket, Handler&& handler) {
  boost::asio::post(socket.get_executor(),
                    boost::beast::bind_front_handler(std::forward<Handler>(handler),
                                                     boost::system::error_code{}));
}

/// Cut between characters, since a browser rejects a reason that is not UTF-8.
websocket::close_reason close_frame(std::uint16_t code, std::string_view reason) {
  std::size_t size = std::min<std::size_t>(reason.size(), 123);
  while (size > 0 && size < reason.size() && (reason[size] & 0xC0) == 0x80) --size;
  websocket::close_reason frame{code};
  frame.reason.assign(reason.begin(), reason.begin() + size);
  return frame;
}

class WebSocketConnection final : public SweptConnection,
                                  public WebSocket,
                                  public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(std::shared_ptr<HttpSite> owner, TcpSocket socket,
                      const protocol::IpAddress& from, std::unique_ptr<WebSocketReceiver> receiver)
      : SweptConnection{std::move(owner), from},
        stream_{std::move(socket)},
        receiver_{std::move(receiver)},
        timeout_sweeps_{sweeps_in(site().timeout_seconds)} {
    ++site().websockets;
    boost::system::error_code ignored;
    stream_.next_layer().set_option(TcpSocket::send_buffer_size{kWebSocketSendBufferBytes},
                                    ignored);
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.control_callback(
        [this](websocket::frame_type type, boost::beast::string_view) { heard_control(type); });
  }

  void accept(std::string_view key) {
    namespace http = boost::beast::http;
    websocket::request_type request{http::verb::get, "/", 11};
    request.set(http::field::host, "sidestep");
    request.set(http::field::connection, "upgrade");
    request.set(http::field::upgrade, "websocket");
    request.set(http::field::sec_websocket_version, "13");
    request.set(http::field::sec_websocket_key, std::string{key});
    stream_.set_option(websocket::stream_base::decorator{[](websocket::response_type& response) {
      response.set(http::field::date, http_date(std::chrono::system_clock::now()));
      response.set(http::field::server, "Sidestep");  // Or Beast would give its own version.
    }});
    stream_.async_accept(request, [self = shared_from_this()](boost::system::error_code failure) {
      if (failure || self->has_left()) return self->finish();
      self->state_ = State::kOpen;
      self->tell([&](WebSocketReceiver& receiver) { receiver.opened(self); });
      self->read(self);
    });
  }

  void send(std::string frame) override {
    if (state_ != State::kOpen) return;
    const std::size_t limit = site().limits.queued_bytes;
    if (!outbox_.empty() && queued_bytes_ + frame.size() > limit) {
      outbox_.resize(1);  // The first is being written.
      queued_bytes_ = outbox_.front().size();
      return refuse(websocket::policy_error, HttpRefusal::kQueuedBytes);
    }
    queued_bytes_ += frame.size();
    outbox_.push_back(std::move(frame));
    if (outbox_.size() == 1) write();
  }

  [[nodiscard]] std::size_t queued_bytes() const override { return has_left() ? 0 : queued_bytes_; }

  void close(std::uint16_t code, std::string_view reason) override {
    if (state_ != State::kOpen) return;
    state_ = State::kFlushing;
    silent_sweeps_ = 0;
    farewell_ = close_frame(code, reason);
    if (outbox_.empty()) write_close();
  }

  void sweep() override {
    if (++silent_sweeps_ >= timeout_sweeps_ && state_ == State::kOpen) {
      tell([](WebSocketReceiver& receiver) { receiver.fell_silent(); });
    }
    if (silent_sweeps_ >= timeout_sweeps_) return close_quietly(stream_.next_layer());
    if (state_ != State::kOpen) return;
    if (silent_sweeps_ == timeout_sweeps_ / 3 + 1) ping();
    const int allowed = site().limits.packets_per_second;
    if (control_frames_ > allowed) return refuse(websocket::policy_error, HttpRefusal::kPingRate);
    control_frames_ = std::max(0, control_frames_ - allowed / sweeps_in(1) - 1);
  }

  void drop() override {
    close_quietly(stream_.next_layer());
    end();
    receiver_.reset();
  }

 private:
  enum class State { kOpening, kOpen, kFlushing, kClosing, kEnded };

  void read(std::shared_ptr<WebSocketConnection> owner) {
    stream_.async_read_some(
        inbox_.prepare(std::max(kUsualFrameBytes, inbox_.size())),
        [self = std::move(owner)](boost::system::error_code failure, std::size_t bytes) mutable {
          if (failure || self->has_left()) return self->read_failed(failure);
          WebSocketConnection& connection = *self;
          if (connection.state_ == State::kOpen) connection.took(bytes);
          connection.read(std::move(self));
        });
  }

  /// Sizes are checked here, not by Beast, so that the close frame can name the limit.
  void took(std::size_t bytes) {
    silent_sweeps_ = 0;
    inbox_.commit(bytes);
    if (stream_.got_text()) {
      refuse(websocket::unknown_data, HttpRefusal::kMalformedFrame, "frames must be binary");
    } else if (inbox_.size() > static_cast<std::size_t>(site().limits.frame_bytes)) {
      refuse(websocket::too_big, HttpRefusal::kFrameBytes);
    } else if (stream_.is_message_done()) {
      const std::string_view frame{static_cast<const char*>(inbox_.data().data()), inbox_.size()};
      tell([&](WebSocketReceiver& receiver) { receiver.received(frame); });
      inbox_.clear();
      if (inbox_.capacity() > 8 * kUsualFrameBytes) inbox_.shrink_to_fit();
    }
  }

  void heard_control(websocket::frame_type type) {
    if (state_ != State::kOpen) return;
    silent_sweeps_ = 0;
    ++control_frames_;
    if (type == websocket::frame_type::close) {
      // A browser's plain close() sends no code, and Beast answers that with 1000.
      const std::uint16_t code = stream_.reason().code;
      closed_normally_ = code == websocket::normal || code == websocket::none;
      state_ = State::kEnded;  // Beast answers it, and then fails the read.
    }
  }

  void read_failed(boost::system::error_code failure) {
    if (state_ == State::kClosing) return;  // write_close() finishes.
    if (state_ == State::kOpen && failure == websocket::error::message_too_big) {
      site().options.refused(HttpRefusal::kFrameBytes);
    } else if (state_ == State::kOpen && failure == websocket::condition::protocol_violation) {
      site().options.refused(HttpRefusal::kMalformedFrame);
    }
    finish();
  }

  /// A failed write is left for the read to report, which may yet find the peer's close frame.
  void write() {
    stream_.async_write(
        boost::asio::buffer(std::as_const(outbox_.front())),
        [self = shared_from_this()](boost::system::error_code failure, std::size_t) {
          self->queued_bytes_ -= self->outbox_.front().size();
          self->outbox_.pop_front();
          if (failure || self->has_left()) {
            self->outbox_.clear();
            self->queued_bytes_ = 0;
          }
          if (!self->outbox_.empty()) return self->write();
          if (self->state_ == State::kFlushing) self->write_close();
        });
  }

  void write_close() {
    state_ = State::kClosing;
    stream_.async_close(farewell_,
                        [self = shared_from_this()](boost::system::error_code) { self->finish(); });
  }

  void ping() {
    if (std::exchange(pinging_, true)) return;
    stream_.async_ping(
        {}, [self = shared_from_this()](boost::system::error_code) { self->pinging_ = false; });
  }

  void refuse(websocket::close_code code, HttpRefusal cause, std::string_view detail = {}) {
    close(code, site().refuse(cause, detail).body);
  }

  template <class Call>
  void tell(const Call& call) {
    try {
      call(*receiver_);
    } catch (const std::exception& error) {
      log_error("a WebSocket's receiver failed: {}", error.what());
      refuse(websocket::internal_error, HttpRefusal::kHandlerFailed);
    }
  }

  void finish() {
    if (has_left()) return;
    end();
    boost::system::error_code ignored;
    stream_.next_layer().cancel(ignored);
    linger_and_close(shared_site(), std::move(stream_.next_layer()), client());
    tell([&](WebSocketReceiver& receiver) { receiver.closed(closed_normally_); });
    receiver_.reset();
  }

  void end() {
    state_ = State::kEnded;
    --site().websockets;
    leave();
  }

  websocket::stream<FrameSocket, /*deflateSupported=*/false> stream_;
  std::unique_ptr<WebSocketReceiver> receiver_;
  State state_ = State::kOpening;
  int timeout_sweeps_;
  int silent_sweeps_ = 0;  // Once we are closing, nothing resets it, so it is also that deadline.
  int control_frames_ = 0;
  bool pinging_ = false;
  bool closed_normally_ = false;
  boost::beast::flat_buffer inbox_;
  std::deque<std::string> outbox_;
  std::size_t queued_bytes_ = 0;
  websocket::close_reason farewell_;
};

}  // namespace

void serve_websocket(std::shared_ptr<HttpSite> site, TcpSocket socket,
                     const protocol::IpAddress& client, std::string_view key,
                     std::unique_ptr<WebSocketReceiver> receiver) {
  std::make_shared<WebSocketConnection>(std::move(site), std::move(socket), client,
                                        std::move(receiver))
      ->accept(key);
}

}  // namespace sidestep::server
