#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace sidestep::server {

class WebSocketBatch;

/// An open WebSocket. Nothing waits on it, and nothing happens until it is asked. One thread at a
/// time carries its messages, while the I/O thread pings it and closes it. Once it has ended, its
/// calls do nothing, but `read` still gives what had come before it was closed.
class WebSocket {
 public:
  /// Takes one binary message, whose bytes last until it returns. It must not use the socket. False
  /// asks for no more to be read for now, though what has been read already still follows.
  using Take = std::function<bool(std::string_view message)>;

  virtual ~WebSocket() = default;

  // For the thread that carries its messages. The system call is made when the batch is flushed,
  // or at once if that is null.

  /// Queues one binary message, and writes as much as the socket takes. A backlog that goes past
  /// `limits.queued_bytes` ends it.
  virtual void send(std::string_view message, WebSocketBatch* batch) = 0;
  /// Takes in what has arrived, for `read`, and goes on with any backlog.
  virtual void fetch(WebSocketBatch* batch) = 0;
  /// Passes on what was fetched, and reads on if there is more. False if it has ended, or must; the
  /// I/O thread should then `attend` to it.
  virtual bool read(const Take& take) = 0;
  /// Bytes that have not reached the kernel.
  [[nodiscard]] virtual std::size_t queued_bytes() const = 0;

  // For the I/O thread.

  /// Sends what is queued, `last_message` unless it is empty, and then a close frame, giving up
  /// after `sessions.timeout_seconds`. The reason is cut to the 123 bytes that the protocol allows.
  /// It does not call the receiver before it returns.
  virtual void close(std::uint16_t code, std::string_view reason,
                     std::string_view last_message) = 0;
  /// Acts now on whatever ended it, and not within a tenth of a second. It may call the receiver.
  virtual void attend() = 0;
};

/// Hears what becomes of one WebSocket, on the I/O thread.
class WebSocketReceiver {
 public:
  virtual ~WebSocketReceiver() = default;

  virtual void opened(std::shared_ptr<WebSocket> socket) = 0;

  /// Nothing has come for `sessions.timeout_seconds`. Unless this closes the socket with a reason,
  /// it is cut off.
  virtual void fell_silent() {}

  /// The last call. It comes whoever closed, but not when the HttpServer is destroyed first.
  /// `by_peer_normally`: the peer closed first, with code 1000 or none.
  virtual void closed(bool by_peer_normally) = 0;
};

}  // namespace sidestep::server
