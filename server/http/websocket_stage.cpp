#include <sys/ioctl.h>

#include <algorithm>
#include <exception>

#include "server/core/log.hpp"
#include "server/http/stages.hpp"
#include "server/http/websocket_stream.hpp"

#include <boost/asio/post.hpp>

namespace sidestep::server {
namespace {

/// The kernel doubles it. Left to itself it would hold megabytes of stale snapshots for a client
/// that has stopped reading, and we would not know.
constexpr int kWebSocketSendBufferBytes = 32 * 1024;

std::string switching_protocols(std::string_view key) {
  return fmt::format(
      "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\n"
      "Sec-WebSocket-Accept: {}\r\nDate: {}\r\nServer: Sidestep\r\n\r\n",
      protocol::websocket_accept(key), http_date(std::chrono::system_clock::now()));
}

/// The I/O thread's part in a WebSocket: it pings it, times it out and closes it. While it is open
/// Asio does not have the descriptor, since each frame that came would wake this thread.
class WebSocketConnection final : public SweptConnection,
                                  public std::enable_shared_from_this<WebSocketConnection> {
 public:
  WebSocketConnection(SiteSocket taken, std::unique_ptr<WebSocketReceiver> receiver)
      : SweptConnection{std::move(taken)},
        receiver_{std::move(receiver)},
        timeout_sweeps_{sweeps_in(site().timeout_seconds)} {}

  void accept(std::string_view key) {
    boost::system::error_code ignored;
    socket().set_option(TcpSocket::send_buffer_size{kWebSocketSendBufferBytes}, ignored);
    lent_descriptor_ = socket().release(ignored);
    stream_ = std::make_shared<WebSocketStream>(lent_descriptor_, site().limits,
                                                switching_protocols(key));
    stream_->on_attention = [this](bool later) { later ? post(&Self::attend) : attend(); };
    self_ = shared_from_this();
    ++site().websockets;
    tell([&](WebSocketReceiver& receiver) { receiver.opened(stream_); });
  }

  void sweep() override {
    if (stream_->was_asked_to_close()) {
      return post(++closing_sweeps_ < timeout_sweeps_ ? &Self::attend : &Self::finish);
    }
    const std::optional<WebSocketStream::Status> status = stream_->tend();
    if (!status) return;
    if (status->fault || status->peer_has_ended) return post(&Self::attend);
    const int allowed = site().limits.packets_per_second;
    control_frames_ += status->control_frames;
    if (control_frames_ > allowed) return refuse(kPolicyViolation, HttpRefusal::kPingRate);
    control_frames_ = std::max(0, control_frames_ - allowed / sweeps_in(1) - 1);
    count_silence(status->heard);
  }

  void drop() override {
    const auto self = end();
    SweptConnection::drop();
  }

 private:
  using Self = WebSocketConnection;

  void count_silence(bool heard) {
    silent_sweeps_ = heard ? 1 : silent_sweeps_ + 1;
    const bool times_out = silent_sweeps_ >= timeout_sweeps_;
    if (!times_out && silent_sweeps_ != timeout_sweeps_ / 3 + 1) return;
    // A client is not to blame if its room is too busy to read.
    if (int unread = 0; ioctl(lent_descriptor_, FIONREAD, &unread) == 0 && unread > 0) {
      silent_sweeps_ = 0;
    } else if (times_out) {
      tell([](WebSocketReceiver& receiver) { receiver.fell_silent(); });
      if (!stream_->was_asked_to_close()) post(&Self::finish);
    } else {
      stream_->ping();
    }
  }

  /// Takes it as far towards its end as it can go now.
  void attend() {
    const std::shared_ptr<Self> self = self_;
    const std::optional<WebSocketStream::Status> status = stream_->tend();
    if (!status) return;
    if (const auto& fault = status->fault) {
      if (fault->refusal) return refuse(fault->code, *fault->refusal, fault->detail);
      stream_->close(fault->code, {}, {});
      // At once, so that a client whose close has been answered has surely left.
      return report_end(fault->code == kNormalClose);
    }
    if (status->peer_has_ended && status->is_flushed) return finish();
    if (!status->is_closing) return;
    take_descriptor_back();
    if (!status->is_flushed) await(TcpSocket::wait_write, awaits_write_);
    if (!status->peer_has_ended) await(TcpSocket::wait_read, awaits_read_);
  }

  void await(TcpSocket::wait_type readiness, bool& awaits) {
    if (std::exchange(awaits, true)) return;
    socket().async_wait(readiness, [self = self_, &awaits](boost::system::error_code failure) {
      awaits = false;
      if (!failure && !self->has_left()) self->attend();
    });
  }

  void post(void (Self::*step)()) {
    boost::asio::post(socket().get_executor(), [self = self_, step] {
      if (!self->has_left()) (*self.*step)();
    });
  }

  void refuse(std::uint16_t code, HttpRefusal cause, std::string_view detail = {}) {
    stream_->close(code, site().refuse(cause, detail).body, {});
  }

  template <class Call>
  void tell(const Call& call) {
    try {
      if (receiver_) call(*receiver_);
    } catch (const std::exception& error) {
      log_error("a WebSocket's receiver failed: {}", error.what());
      refuse(kInternalError, HttpRefusal::kHandlerFailed);
    }
  }

  void report_end(bool by_peer_normally) {
    tell([&](WebSocketReceiver& receiver) { receiver.closed(by_peer_normally); });
    receiver_.reset();
  }

  void take_descriptor_back() {
    if (lent_descriptor_ < 0) return;
    boost::system::error_code failure;
    socket().assign(boost::asio::ip::tcp::v4(), lent_descriptor_, failure);
    if (failure) {
      stream_->end();
      ::close(lent_descriptor_);
    }
    lent_descriptor_ = -1;
  }

  /// Gives up its hold on itself.
  [[nodiscard]] std::shared_ptr<Self> end() {
    stream_->end();
    take_descriptor_back();
    --site().websockets;
    return std::move(self_);
  }

  void finish() {
    const auto self = end();
    boost::system::error_code ignored;
    socket().cancel(ignored);
    linger_and_close(hand_over());
    report_end(/*by_peer_normally=*/false);
  }

  std::shared_ptr<Self> self_;  // Until it leaves.
  std::shared_ptr<WebSocketStream> stream_;
  std::unique_ptr<WebSocketReceiver> receiver_;  // Until it has been told of the end.
  int lent_descriptor_ = -1;
  int timeout_sweeps_;
  int silent_sweeps_ = 0;
  int closing_sweeps_ = 0;
  int control_frames_ = 0;
  bool awaits_read_ = false;
  bool awaits_write_ = false;
};

}  // namespace

void serve_websocket(SiteSocket taken, std::string_view key,
                     std::unique_ptr<WebSocketReceiver> receiver) {
  std::make_shared<WebSocketConnection>(std::move(taken), std::move(receiver))->accept(key);
}

}  // namespace sidestep::server
