#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace sidestep::server {

/// An open WebSocket. Use it on the I/O thread only. Once the socket has gone its calls do
/// nothing, and none of them ever calls the receiver before returning.
class WebSocket {
 public:
  virtual ~WebSocket() = default;

  /// Queues one binary frame. If that takes a backlog past `limits.queued_bytes`, the backlog is
  /// dropped and the socket closed.
  virtual void send(std::string_view frame) = 0;

  /// Bytes not known to have reached the kernel. A frame counts at least until the I/O thread's
  /// current handler returns.
  [[nodiscard]] virtual std::size_t queued_bytes() const = 0;

  /// Sends what is queued and then a close frame, giving up after `sessions.timeout_seconds`.
  /// No more frames are received. The reason is cut to the 123 bytes that the protocol allows.
  virtual void close(std::uint16_t code, std::string_view reason) = 0;
};

/// Hears from one WebSocket, on the I/O thread. It is destroyed after `closed`.
class WebSocketReceiver {
 public:
  virtual ~WebSocketReceiver() = default;

  virtual void opened(std::shared_ptr<WebSocket> socket) = 0;

  /// One binary message. The bytes last until this returns.
  virtual void received(std::string_view frame) = 0;

  /// Nothing has come for `sessions.timeout_seconds`. Unless this closes the socket with a reason,
  /// it is cut off.
  virtual void fell_silent() {}

  /// Comes once, whoever closed, and even if the handshake failed before `opened`; but not when the
  /// HttpServer is destroyed first. `by_peer_normally`: the peer closed first, with code 1000 or
  /// none.
  virtual void closed(bool by_peer_normally) = 0;
};

}  // namespace sidestep::server
