#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <cerrno>
#include <system_error>
#include <utility>

#include "client/native/packet_socket.hpp"
#include "protocol/base64.hpp"
#include "protocol/netcode/cipher.hpp"
#include "protocol/version.hpp"
#include "protocol/websocket/frames.hpp"

namespace sidestep::client {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using protocol::WebSocketOpcode;

constexpr std::size_t kMaxFrameBytes = std::size_t{16} << 20;
constexpr std::uint16_t kNormalClosure = 1000;

class WebSocket final : public PacketSocket, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(Io& io, Listener& to_tell) : PacketSocket{to_tell}, io_{io}, socket_{io.context()} {}

  void start(const protocol::Url& url) {
    server_ = to_string(url.place);
    std::array<std::uint8_t, 16> nonce{};
    protocol::netcode::fill_random(nonce);
    const std::string key = protocol::to_base64(nonce);
    upgrade_ = io_.start_request(
        {.url = {"http", url.place, url.target},
         .headers = {"Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: " + key},
         .upgrade = "websocket",
         .timeout = std::chrono::minutes{1}},  // The connection gives up sooner.
        [self = shared_from_this(), key](HttpResponse response) { self->answered(key, response); });
  }

  [[nodiscard]] bool ready() const override {
    return open_ && !writing_ && !leaving_ && !dropped();
  }

  void send(std::span<const std::uint8_t> packet, Time /*now*/) override {
    send_frame(WebSocketOpcode::kBinary,
               {reinterpret_cast<const char*>(packet.data()), packet.size()});
  }

  void update(Time now) override {
    if (leaving_ && is_polled()) collect(now);
  }

  void collect(Time now) override {
    wants_polling_ = true;
    if (writing_ && is_polled()) write();
    // Shared by the thread's sockets, so it stays in the cache.
    thread_local Inbox inbox;
    for (auto size = std::ssize(inbox); size == std::ssize(inbox) && is_polled();) {
      size = recv(descriptor_, inbox.data(), inbox.size(), MSG_DONTWAIT);
      if (size == 0) return fail("End of file");
      if (size < 0 && errno != EAGAIN) return fail(std::generic_category().message(errno));
      if (size > 0) hear({inbox.data(), static_cast<std::size_t>(size)}, now);
    }
  }

  void leave() override {
    if (!open_) drop();
    if (dropped() || std::exchange(leaving_, true)) return;
    send_frame(WebSocketOpcode::kClose, protocol::close_payload(kNormalClosure));
  }

  void drop() override {
    listener = nullptr;
    error_code ignored;
    std::ignore = socket_.close(ignored);
    if (is_polled()) ::close(std::exchange(descriptor_, -1));
    io_.cancel_request(upgrade_);
  }

 private:
  using Inbox = std::array<char, 4096>;

  [[nodiscard]] bool is_polled() const { return descriptor_ >= 0; }

  void answered(const std::string& key, HttpResponse& response) {
    // A server that hangs up at once leaves no socket, but its reason may be in what was read.
    error_code ignored;
    if (response.socket >= 0) {
      std::ignore = socket_.assign(asio::ip::tcp::v4(), response.socket, ignored);
    }
    if (response.status == 0) return fail(response.failure);
    if (response.status != 101) {
      return end({"denied", fmt::format("the server refused the WebSocket with HTTP {}: {:.200}",
                                        response.status, response.body)});
    }
    if (response.websocket_accept != protocol::websocket_accept(key)) {
      return fail("its Sec-WebSocket-Accept is wrong");
    }
    open_ = true;
    listener->flush(clock_now());
    took(response.body);
  }

  void hear(std::string_view bytes, Time now) {
    for (const protocol::WebSocketEvent& event : reader_.read(bytes)) {
      if (!dropped()) handle(event, now);
    }
  }

  void took(std::string_view bytes) {
    hear(bytes, clock_now());
    if (dropped()) return;
    // Only here has Asio nothing under way.
    if (wants_polling_ && !writing_) {
      descriptor_ = socket_.release();
      return;
    }
    socket_.async_read_some(
        asio::buffer(inbox_), [self = shared_from_this()](error_code error, std::size_t size) {
          error ? self->fail(error.message()) : self->took({self->inbox_.data(), size});
        });
  }

  void handle(const protocol::WebSocketEvent& event, Time now) {
    using enum protocol::WebSocketEvent::Kind;
    const std::size_t size = event.data.size();
    if (leaving_) {
      if (reader_.has_ended()) drop();
    } else if (event.kind == kMessage) {
      bytes_received += (size < 126 ? 2 : size < 65536 ? 4 : 10) + size;
      listener->received({reinterpret_cast<const std::uint8_t*>(event.data.data()), size}, now);
    } else if (event.kind == kPing) {
      // One waiting answer is enough, however many pings come.
      if (waiting_.empty()) send_frame(WebSocketOpcode::kPong, event.data);
    } else if (event.kind == kClose) {
      send_frame(WebSocketOpcode::kClose, protocol::close_payload(kNormalClosure));
      if (event.code == 0) return fail("the server closed it");
      end(ending_for(event.code - protocol::kFirstCloseCode, event.data));
    } else if (event.kind != kPong) {
      fail("the server sent a frame that is malformed, too large or text");
    }
  }

  void send_frame(WebSocketOpcode opcode, std::string_view payload) {
    append_websocket_frame(protocol::WebSocketRole::kClient, opcode, payload, waiting_);
    if (!writing_) write();
  }

  void write() {
    if (is_polled()) {
      // A failure is left to the read here too.
      const auto sent =
          ::send(descriptor_, waiting_.data(), waiting_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
      if (sent > 0) waiting_.erase(0, sent);
      writing_ = !waiting_.empty();
      return;
    }
    writing_ = true;
    outgoing_.swap(waiting_);
    waiting_.clear();
    asio::async_write(socket_, asio::buffer(outgoing_),
                      [self = shared_from_this()](error_code error, std::size_t) {
                        // A failure is left to the read, which may yet find the server's reason.
                        if (error) return;
                        if (!self->waiting_.empty()) return self->write();
                        self->writing_ = false;
                        if (self->ready()) self->listener->flush(clock_now());
                      });
  }

  void fail(const std::string& cause) {
    if (leaving_) return drop();
    end({open_ ? "connection_lost" : "unreachable",
         fmt::format("the WebSocket to {} failed: {}", server_, cause)});
  }

  Io& io_;
  asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type> socket_;
  std::string server_;
  HttpClient::RequestId upgrade_ = 0;
  protocol::WebSocketReader reader_{protocol::WebSocketRole::kClient, kMaxFrameBytes};
  std::string outgoing_;  ///< Being written.
  std::string waiting_;   ///< What came due meanwhile, or the socket had no space for.
  int descriptor_ = -1;   ///< Once `collect` has taken it over from `socket_`.
  bool wants_polling_ = false;
  bool open_ = false;
  bool writing_ = false;
  bool leaving_ = false;
  Inbox inbox_{};
};

}  // namespace

std::shared_ptr<PacketSocket> open_websocket(Io& io, const protocol::Url& url,
                                             PacketSocket::Listener& listener) {
  auto socket = std::make_shared<WebSocket>(io, listener);
  socket->start(url);
  return socket;
}

}  // namespace sidestep::client
