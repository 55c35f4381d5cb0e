#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sidestep::protocol {

enum class WebSocketRole { kClient, kServer };

enum class WebSocketOpcode { kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };

/// One whole frame of RFC 6455. A client's is masked.
std::string websocket_frame(WebSocketRole sender, WebSocketOpcode opcode, std::string_view payload);

/// What a close frame carries. The reason is cut to the 123 bytes that fit.
std::string close_payload(std::uint16_t code, std::string_view reason = {});

/// The Sec-WebSocket-Accept that answers this Sec-WebSocket-Key.
std::string websocket_accept(std::string_view key);

}  // namespace sidestep::protocol
