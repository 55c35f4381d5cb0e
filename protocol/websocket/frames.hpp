#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct wslay_event_context;

namespace sidestep::protocol {

enum class WebSocketRole { kClient, kServer };

enum class WebSocketOpcode { kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };

/// One whole frame of RFC 6455. A client's is masked.
std::string websocket_frame(WebSocketRole sender, WebSocketOpcode opcode, std::string_view payload);
void append_websocket_frame(WebSocketRole sender, WebSocketOpcode opcode, std::string_view payload,
                            std::string& frame);

/// What a close frame carries. The reason is cut to the 123 bytes that fit.
std::string close_payload(std::uint16_t code, std::string_view reason = {});

/// The Sec-WebSocket-Accept that answers this Sec-WebSocket-Key.
std::string websocket_accept(std::string_view key);

struct WebSocketEvent {
  enum class Kind {
    kMessage,  ///< A whole binary message.
    kPing,
    kPong,
    kClose,      ///< `data` is the reason, which may hold any bytes.
    kText,       ///< A text message has begun, and will be skipped.
    kTooLarge,   ///< A message has passed the limit, and the rest of it will be skipped.
    kMalformed,  ///< The peer broke RFC 6455.
  };
  Kind kind;
  std::string data;
  std::uint16_t code = 0;  ///< Of a close frame that has one.
};

/// Turns the bytes that come on a WebSocket into events. Answering them is left to the caller.
class WebSocketReader {
 public:
  WebSocketReader(WebSocketRole role, std::size_t max_message_bytes);
  ~WebSocketReader();
  WebSocketReader(const WebSocketReader&) = delete;
  WebSocketReader& operator=(const WebSocketReader&) = delete;

  /// Takes all of `bytes`, which may end anywhere. The events last until the next call.
  std::span<const WebSocketEvent> read(std::string_view bytes);

  /// How many frames have begun that do not end their message.
  [[nodiscard]] std::size_t fragments() const { return fragments_; }

  /// True after a close frame, a malformed one, and one too large even to skip.
  [[nodiscard]] bool has_ended() const { return ended_; }

 private:
  struct Callbacks;

  void end_if_endless(std::uint64_t frame_bytes);
  void check_waiting_header(std::string_view latest);
  void skip(WebSocketEvent::Kind why);
  void end(WebSocketEvent last);

  wslay_event_context* context_ = nullptr;
  std::size_t mask_bytes_;
  std::size_t max_message_bytes_;
  std::string_view unread_;
  std::size_t unreported_bytes_ = 0;  // Given to wslay, and not yet seen in a header or a payload.
  std::string waiting_header_;
  std::string message_;
  std::size_t fragments_ = 0;
  bool in_control_frame_ = false;
  bool skipping_ = false;
  bool ended_ = false;
  std::vector<WebSocketEvent> events_;
};

}  // namespace sidestep::protocol
