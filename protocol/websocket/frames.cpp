#include "protocol/websocket/frames.hpp"

#include <openssl/sha.h>
#include <sodium.h>

#include <algorithm>
#include <array>

#include "protocol/base64.hpp"

namespace sidestep::protocol {
namespace {

using MaskKey = std::array<char, 4>;

/// Drawn many at a time, since each draw is a system call.
MaskKey next_mask_key() {
  thread_local std::array<MaskKey, 64> keys;
  thread_local std::size_t left = 0;
  if (left == 0) {
    randombytes_buf(keys.data(), sizeof keys);
    left = keys.size();
  }
  return keys[--left];
}

void append_big_endian(std::string& out, std::uint64_t number, int bytes) {
  while (bytes-- > 0) out += static_cast<char>(number >> (8 * bytes));
}

}  // namespace

std::string websocket_frame(WebSocketRole sender, WebSocketOpcode opcode,
                            std::string_view payload) {
  const bool masked = sender == WebSocketRole::kClient;
  const std::size_t size = payload.size();
  const std::size_t size_code = size < 126 ? size : size < 65536 ? 126 : 127;
  std::string frame;
  frame.reserve(size + 14);
  frame += static_cast<char>(0x80 | static_cast<int>(opcode));  // The last of its message.
  frame += static_cast<char>((masked ? 0x80 : 0) | size_code);
  if (size_code >= 126) append_big_endian(frame, size, size_code == 126 ? 2 : 8);
  if (!masked) {
    frame += payload;
    return frame;
  }
  const MaskKey key = next_mask_key();
  frame.append(key.data(), key.size());
  for (std::size_t at = 0; at < size; ++at) frame += static_cast<char>(payload[at] ^ key[at % 4]);
  return frame;
}

std::string close_payload(std::uint16_t code, std::string_view reason) {
  // Cut between characters, since a browser rejects a reason that is not UTF-8.
  std::size_t size = std::min<std::size_t>(reason.size(), 123);
  while (size > 0 && size < reason.size() && (reason[size] & 0xC0) == 0x80) --size;
  std::string payload;
  append_big_endian(payload, code, 2);
  payload += reason.substr(0, size);
  return payload;
}

std::string websocket_accept(std::string_view key) {
  const std::string text = std::string{key} + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), digest.data());
  return to_base64(digest);
}

}  // namespace sidestep::protocol
