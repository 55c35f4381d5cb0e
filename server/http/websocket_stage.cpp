
#include <algorithm>
#include <array>
#include <deque>
#include <exception>

#include "protocol/websocket/frames.hpp"
#include "server/core/log.hpp"
#include "server/http/stages.hpp"

namespace sidestep::server {
namespace {

/// The kernel doubles it. Left to itself it would hold megabytes of stale snapshots for a client
/// that has stopped reading, and we would not know.
constexpr int kWebSocketSendBufferBytes = 32 * 1024;

class WebSocketConnection final : public SweptConnection,
                                  public WebSocket,
                                  public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(SiteSocket taken, std::unique_ptr<WebSocketReceiver> receiver)
      : SweptConnection{std::move(taken)},
        receiver_{std::move(receiver)},
        timeout_sweeps_{sweeps_in(site().timeout_seconds)},
        reader_{protocol::WebSocketRole::kServer,
                static_cast<std::size_t>(site().limits.frame_bytes)} {
    ++site().websockets;
    boost::system::error_code ignored;
    socket().set_option(TcpSocket::send_buffer_size{kWebSocketSendBufferBytes}, ignored);
  }

  void accept(std::string_view key) {
    write(fmt::format(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
        "Sec-WebSocket-Accept: {}\r\nDate: {}\r\nServer: Sidestep\r\n\r\n",
        protocol::websocket_accept(key), http_date(std::chrono::system_clock::now())));
  }

  void send(std::string_view frame) override {
    if (state_ != State::kOpen) return;
    const std::size_t limit = site().limits.queued_bytes;
    if (queued_bytes_ > 0 && queued_bytes_ + frame.size() > limit) {
      drop_backlog();
      return refuse(kPolicyViolation, HttpRefusal::kQueuedBytes);
    }
    queued_bytes_ += frame.size();
    outbox_.push_back({frame_of(Opcode::kBinary, frame), frame.size()});
    write_next();
  }

  [[nodiscard]] std::size_t queued_bytes() const override { return has_left() ? 0 : queued_bytes_; }

  void close(std::uint16_t code, std::string_view reason) override {
    if (state_ != State::kOpen) return;
    state_ = State::kFlushing;
    silent_sweeps_ = 0;
    close_frame_ = frame_of(Opcode::kClose, protocol::close_payload(code, reason));
    write_next();
  }

  void sweep() override {
    if (++silent_sweeps_ >= timeout_sweeps_ && state_ == State::kOpen) {
      tell([](WebSocketReceiver& receiver) { receiver.fell_silent(); });
    }
    if (silent_sweeps_ >= timeout_sweeps_) return close_quietly(socket());
    if (state_ != State::kOpen) return;
    if (silent_sweeps_ == timeout_sweeps_ / 3 + 1 && urgent_.empty()) send_urgently(Opcode::kPing);
    const int allowed = site().limits.packets_per_second;
    if (control_frames_ > allowed) return refuse(kPolicyViolation, HttpRefusal::kPingRate);
    control_frames_ = std::max(0, control_frames_ - allowed / sweeps_in(1) - 1);
  }

  void drop() override {
    SweptConnection::drop();
    end();
    receiver_.reset();
  }

 private:
  /// Our close frame waits behind the outbox in `kFlushing`, and has set out in `kClosing`.
  enum class State { kOpening, kOpen, kFlushing, kClosing, kEnded };
  enum CloseCode : std::uint16_t {
    kNormal = 1000,
    kProtocolError = 1002,
    kUnsupportedData = 1003,
    kPolicyViolation = 1008,
    kTooBig = 1009,
    kInternalError = 1011,
  };
  struct Outgoing {
    std::string frame;
    std::size_t message_bytes;  ///< Without the frame's header.
  };
  using Opcode = protocol::WebSocketOpcode;
  using Kind = protocol::WebSocketEvent::Kind;

  static std::string frame_of(Opcode opcode, std::string_view payload) {
    return protocol::websocket_frame(protocol::WebSocketRole::kServer, opcode, payload);
  }

  void read() {
    socket().async_read_some(
        boost::asio::buffer(inbox_),
        [self = shared_from_this()](boost::system::error_code failure, std::size_t bytes) {
          if (failure || self->has_left()) return self->finish();
          self->took({self->inbox_.data(), bytes});
        });
  }

  void took(std::string_view bytes) {
    if (state_ == State::kOpen) silent_sweeps_ = 0;
    const std::size_t urgent_before = urgent_.size();
    for (const protocol::WebSocketEvent& event : reader_.read(bytes)) {
      if (event.kind == Kind::kPing && state_ != State::kClosing) {
        send_urgently(Opcode::kPong, event.data);
      }
      if (state_ == State::kOpen) hear(event);
    }
    if (reader_.has_ended()) {
      drop_backlog();
      return write_next();
    }
    // Otherwise a peer that pings and never reads could pile up pongs.
    read_is_paused_ = urgent_.size() > urgent_before;
    if (!read_is_paused_) read();
  }

  void hear(const protocol::WebSocketEvent& event) {
    switch (event.kind) {
      case Kind::kMessage:
        return tell([&](WebSocketReceiver& receiver) { receiver.received(event.data); });
      case Kind::kPing:
      case Kind::kPong:
        ++control_frames_;
        return;
      case Kind::kClose:
        // A browser's plain close() sends no code.
        closed_normally_ = event.code == 0 || event.code == kNormal;
        return close(closed_normally_ ? std::uint16_t{kNormal} : event.code, "");
      case Kind::kText:
        return refuse(kUnsupportedData, HttpRefusal::kMalformedFrame, "frames must be binary");
      case Kind::kTooLarge:
        return refuse(kTooBig, HttpRefusal::kFrameBytes);
      case Kind::kMalformed:
        site().options.refused(HttpRefusal::kMalformedFrame);
        return close(kProtocolError, "");
    }
  }

  void send_urgently(Opcode opcode, std::string_view payload = {}) {
    urgent_ += frame_of(opcode, payload);
    write_next();
  }

  void write_next() {
    if (!writing_.empty()) return;
    if (!urgent_.empty()) {
      write(std::exchange(urgent_, {}));
      if (std::exchange(read_is_paused_, false)) read();
    } else if (!outbox_.empty()) {
      writing_message_bytes_ = outbox_.front().message_bytes;
      write(std::move(outbox_.front().frame));
      outbox_.pop_front();
    } else if (state_ == State::kFlushing) {
      state_ = State::kClosing;
      write(std::move(close_frame_));
    } else if (state_ == State::kClosing && reader_.has_ended()) {
      finish();
    }
  }

  void write(std::string bytes) {
    writing_ = std::move(bytes);
    write_from(0);
  }

  void write_from(std::size_t start) {
    socket().async_write_some(
        boost::asio::buffer(std::as_const(writing_)) + start,
        [self = shared_from_this(), start](boost::system::error_code failure, std::size_t bytes) {
          if (self->has_left()) return;
          if (failure || start + bytes == self->writing_.size()) return self->wrote(!failure);
          self->write_from(start + bytes);
        });
  }

  /// A failed write is left for the read to report, which may yet find the peer's close frame.
  void wrote(bool whole) {
    std::string{}.swap(writing_);  // Frees it, since a frame may be large.
    queued_bytes_ -= std::exchange(writing_message_bytes_, 0);
    if (!whole) drop_backlog();
    if (state_ != State::kOpening) return write_next();
    if (!whole) return finish();
    state_ = State::kOpen;
    tell([&](WebSocketReceiver& receiver) { receiver.opened(shared_from_this()); });
    read();
  }

  void drop_backlog() {
    outbox_.clear();
    queued_bytes_ = writing_message_bytes_;
  }

  void refuse(CloseCode code, HttpRefusal cause, std::string_view detail = {}) {
    close(code, site().refuse(cause, detail).body);
  }

  template <class Call>
  void tell(const Call& call) {
    try {
      call(*receiver_);
    } catch (const std::exception& error) {
      log_error("a WebSocket's receiver failed: {}", error.what());
      refuse(kInternalError, HttpRefusal::kHandlerFailed);
    }
  }

  void finish() {
    if (has_left()) return;
    end();
    boost::system::error_code ignored;
    socket().cancel(ignored);
    linger_and_close(hand_over());
    tell([&](WebSocketReceiver& receiver) { receiver.closed(closed_normally_); });
    receiver_.reset();
  }

  void end() {
    state_ = State::kEnded;
    --site().websockets;
  }

  std::unique_ptr<WebSocketReceiver> receiver_;
  State state_ = State::kOpening;
  int timeout_sweeps_;
  int silent_sweeps_ = 0;  // Once we are closing, nothing resets it, so it is also that deadline.
  int control_frames_ = 0;
  bool closed_normally_ = false;

  protocol::WebSocketReader reader_;
  bool read_is_paused_ = false;  // Until `urgent_` sets out.
  std::array<char, 1536> inbox_{};

  std::string writing_;  // Empty unless a write is pending.
  std::size_t writing_message_bytes_ = 0;
  std::string urgent_;  // Pings and pongs, which go ahead of the outbox.
  std::deque<Outgoing> outbox_;
  std::size_t queued_bytes_ = 0;
  std::string close_frame_;
};

}  // namespace

void serve_websocket(SiteSocket taken, std::string_view key,
                     std::unique_ptr<WebSocketReceiver> receiver) {
  std::make_shared<WebSocketConnection>(std::move(taken), std::move(receiver))->accept(key);
}

}  // namespace sidestep::server
