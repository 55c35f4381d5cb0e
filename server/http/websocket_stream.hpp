#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "config/settings/settings.hpp"
#include "protocol/websocket/frames.hpp"
#include "server/core/refusal.hpp"
#include "server/core/spin_lock.hpp"
#include "server/http/socket_batch.hpp"
#include "server/http/websocket.hpp"

namespace sidestep::server {

enum CloseCode : std::uint16_t {
  kNormalClose = 1000,
  kProtocolError = 1002,
  kUnsupportedData = 1003,
  kPolicyViolation = 1008,
  kTooBig = 1009,
  kInternalError = 1011,
};

/// The frames of one WebSocket, in and out: the part of it that two threads share. The I/O thread
/// waits only a moment for its lock, which a thread of low priority may be holding.
class WebSocketStream final : public WebSocket,
                              public std::enable_shared_from_this<WebSocketStream> {
 public:
  /// How the peer has brought it to an end.
  struct Fault {
    std::uint16_t code = 0;  ///< To close it with.
    std::optional<HttpRefusal> refusal;
    std::string_view detail;  ///< A literal.
  };

  struct Status {
    std::optional<Fault> fault;  ///< Until it is closed.
    bool heard = false;          ///< Since the last `tend`.
    int control_frames = 0;      ///< Likewise.
    bool is_closing = false;     ///< No other thread will use the descriptor again.
    bool is_flushed = false;
    bool peer_has_ended = false;  ///< Nothing more can be read.
  };

  /// It never closes the descriptor. `greeting` goes ahead of the first frame.
  WebSocketStream(int descriptor, const config::Limits& limits, std::string greeting);

  void send(std::string_view message, WebSocketBatch* batch) override;
  void fetch(WebSocketBatch* batch) override;
  bool read(const Take& take) override;
  [[nodiscard]] std::size_t queued_bytes() const override { return unsent_bytes_; }

  // The rest is for the I/O thread.

  void close(std::uint16_t code, std::string_view reason, std::string_view last_message) override;
  void attend() override;

  /// Writes what waits, and once it is closing, reads too. Nothing if another thread is busy in it.
  [[nodiscard]] std::optional<Status> tend();
  /// It goes with the next `tend`.
  void ping() { urgent_ = frame_of(protocol::WebSocketOpcode::kPing, {}); }
  [[nodiscard]] bool was_asked_to_close() const { return asked_to_close_; }
  /// No thread uses the descriptor after this.
  void end();

  /// For `attend`, and with `later` for `close`, which must not call the receiver.
  std::function<void(bool later)> on_attention;

 private:
  friend WebSocketBatch;

  static std::string frame_of(protocol::WebSocketOpcode opcode, std::string_view payload) {
    return websocket_frame(protocol::WebSocketRole::kServer, opcode, payload);
  }

  // These are called with the lock held.
  [[nodiscard]] bool is_open() const { return !closing_ && !fault_ && !broken_; }
  [[nodiscard]] SocketCall write_call() { return {descriptor_, /*writes=*/true, unsent_}; }
  [[nodiscard]] SocketCall read_call(std::span<char> into) const {
    return {descriptor_, false, into};
  }
  void finish(const SocketCall& call);
  void write_now();
  void read_now();
  bool hear(const Take* take);
  void read_on(const Take& take);
  void keep_last_words();
  void hear_control(const protocol::WebSocketEvent& event);

  void join(WebSocketBatch* batch);

  SpinLock lock_;
  bool closing_ = false;
  bool broken_ = false;  ///< The peer has hung up, or the connection has failed.
  bool heard_ = false;
  bool has_more_ = false;  ///< The last read filled its buffer.
  int descriptor_;
  int control_frames_ = 0;
  std::size_t frame_limit_;
  std::size_t queue_limit_;
  std::size_t pong_bytes_ = 0;  ///< Since there was last no backlog.
  std::string unsent_;
  std::string unread_;
  std::atomic<std::size_t> unsent_bytes_{0};
  std::optional<Fault> fault_;
  std::vector<std::string> last_words_;  ///< What had come, unread, when it began to close.

  // The carrying thread's own.
  bool is_batched_ = false;
  bool wants_read_ = false;
  // The I/O thread's own.
  bool asked_to_close_ = false;
  std::string urgent_;  ///< Frames for the next `tend`.

  protocol::WebSocketReader reader_;
};

/// The WebSockets that one thread is about to read or write.
class WebSocketBatch {
 public:
  void add(std::shared_ptr<WebSocketStream> stream);
  void flush();

 private:
  static constexpr std::size_t kMostStreams = SocketBatch::kMostCalls / 2;
  /// Enough for a second's inputs.
  static constexpr std::size_t kReadBytes = 1024;

  std::vector<std::shared_ptr<WebSocketStream>> streams_;
  std::vector<SocketCall> calls_;
  std::vector<char> buffers_;
  SocketBatch sockets_;
};

}  // namespace sidestep::server
