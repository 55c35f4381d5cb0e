#include "protocol/websocket/frames.hpp"

#include <openssl/sha.h>
#include <sodium.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <utility>

#include "protocol/base64.hpp"

namespace sidestep::protocol {
namespace {

using MaskKey = std::array<char, 4>;
using EventKind = WebSocketEvent::Kind;

/// Skipping a frame lets the peer finish sending it, and then read why it was refused.
constexpr std::uint64_t kMostSkippedBytes = 16 << 20;
constexpr std::size_t kMostReusedBytes = 4096;

std::size_t unmasked_header_bytes(std::uint64_t payload_bytes) {
  return payload_bytes < 126 ? 2 : payload_bytes < 65536 ? 4 : 10;
}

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
  std::string frame;
  append_websocket_frame(sender, opcode, payload, frame);
  return frame;
}

void append_websocket_frame(WebSocketRole sender, WebSocketOpcode opcode, std::string_view payload,
                            std::string& frame) {
  const bool masked = sender == WebSocketRole::kClient;
  const std::size_t size = payload.size();
  const std::size_t size_code = size < 126 ? size : size < 65536 ? 126 : 127;
  frame += static_cast<char>(0x80 | static_cast<int>(opcode));  // The last of its message.
  frame += static_cast<char>((masked ? 0x80 : 0) | size_code);
  if (size_code >= 126) append_big_endian(frame, size, size_code == 126 ? 2 : 8);
  if (!masked) {
    frame += payload;
    return;
  }
  const MaskKey key = next_mask_key();
  frame.append(key.data(), key.size());
  for (std::size_t at = 0; at < size; ++at) frame += static_cast<char>(payload[at] ^ key[at % 4]);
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

struct WebSocketReader::Callbacks {
  static WebSocketReader& of(void* reader) { return *static_cast<WebSocketReader*>(reader); }

  static ssize_t give(wslay_event_context*, std::uint8_t* to, std::size_t room, int, void* reader) {
    std::string_view& unread = of(reader).unread_;
    const std::size_t bytes = unread.copy(reinterpret_cast<char*>(to), room);
    unread.remove_prefix(bytes);
    return static_cast<ssize_t>(bytes);
  }

  static void frame_began(wslay_event_context*, const wslay_event_on_frame_recv_start_arg* frame,
                          void* reader) {
    WebSocketReader& self = of(reader);
    self.unreported_bytes_ -= unmasked_header_bytes(frame->payload_length) + self.mask_bytes_;
    self.in_control_frame_ = wslay_is_ctrl_frame(frame->opcode);
    if (self.in_control_frame_) return;
    if (frame->fin == 0) ++self.fragments_;
    self.end_if_endless(frame->payload_length);
    if (frame->opcode == WSLAY_TEXT_FRAME) self.skip(EventKind::kText);
  }

  static void payload_came(wslay_event_context*, const wslay_event_on_frame_recv_chunk_arg* chunk,
                           void* reader) {
    WebSocketReader& self = of(reader);
    self.unreported_bytes_ -= chunk->data_length;
    if (self.in_control_frame_ || self.skipping_) return;
    self.message_.append(reinterpret_cast<const char*>(chunk->data), chunk->data_length);
    if (self.message_.size() > self.max_message_bytes_) self.skip(EventKind::kTooLarge);
  }

  static void message_ended(wslay_event_context*, const wslay_event_on_msg_recv_arg* message,
                            void* reader) {
    WebSocketReader& self = of(reader);
    if (!self.in_control_frame_) {
      std::string whole = std::exchange(self.message_, {});
      if (std::exchange(self.skipping_, false)) return;
      self.events_.push_back({EventKind::kMessage, std::move(whole)});
      return;
    }
    std::string payload(message->msg, message->msg + message->msg_length);
    if (message->opcode != WSLAY_CONNECTION_CLOSE) {
      const EventKind kind = message->opcode == WSLAY_PING ? EventKind::kPing : EventKind::kPong;
      self.events_.push_back({kind, std::move(payload)});
    } else if (payload.size() != 1) {  // Half a code is malformed.
      self.end({EventKind::kClose, payload.erase(0, 2), message->status_code});
    }
  }
};

WebSocketReader::WebSocketReader(WebSocketRole role, std::size_t max_message_bytes)
    : mask_bytes_{role == WebSocketRole::kServer ? 4U : 0U}, max_message_bytes_{max_message_bytes} {
  const wslay_event_callbacks callbacks{.recv_callback = Callbacks::give,
                                        .on_frame_recv_start_callback = Callbacks::frame_began,
                                        .on_frame_recv_chunk_callback = Callbacks::payload_came,
                                        .on_msg_recv_callback = Callbacks::message_ended};
  const auto init = role == WebSocketRole::kServer ? wslay_event_context_server_init
                                                   : wslay_event_context_client_init;
  if (init(&context_, &callbacks, this) != 0) throw std::bad_alloc{};
  // Otherwise it would allocate whatever size a header claims, and queue answers of its own.
  wslay_event_config_set_no_buffering(context_, 1);
  wslay_event_config_set_max_recv_msg_length(context_, std::numeric_limits<std::uint64_t>::max());
  wslay_event_shutdown_write(context_);
}

WebSocketReader::~WebSocketReader() { wslay_event_context_free(context_); }

std::span<const WebSocketEvent> WebSocketReader::read(std::string_view bytes) {
  // Most reads bring one small message, which can have the memory of the last.
  if (message_.empty() && !events_.empty() && events_[0].data.capacity() <= kMostReusedBytes) {
    message_ = std::move(events_[0].data);
    message_.clear();
  }
  events_.clear();
  if (ended_) return {};
  unread_ = bytes;
  unreported_bytes_ += bytes.size();
  if (wslay_event_recv(context_) != 0 || !wslay_event_want_read(context_)) {
    end({EventKind::kMalformed});
  } else if (unreported_bytes_ > 0) {
    check_waiting_header(bytes);
  }
  return events_;
}

/// wslay tells of a frame only with the first byte of its payload, which may never come.
void WebSocketReader::check_waiting_header(std::string_view latest) {
  waiting_header_ += latest.substr(latest.size() - std::min(latest.size(), unreported_bytes_));
  waiting_header_.erase(0, waiting_header_.size() - unreported_bytes_);
  if (waiting_header_.size() < unmasked_header_bytes(kMostSkippedBytes) + mask_bytes_) return;
  std::uint64_t frame_bytes = 0;
  for (const unsigned char byte : waiting_header_.substr(2, 8)) {
    frame_bytes = frame_bytes << 8 | byte;
  }
  end_if_endless(frame_bytes);
}

void WebSocketReader::end_if_endless(std::uint64_t frame_bytes) {
  if (frame_bytes <= std::max<std::uint64_t>(kMostSkippedBytes, max_message_bytes_)) return;
  skipping_ = true;
  end({EventKind::kTooLarge});
}

void WebSocketReader::skip(EventKind why) {
  if (!std::exchange(skipping_, true)) events_.push_back({why});
}

void WebSocketReader::end(WebSocketEvent last) {
  if (!std::exchange(ended_, true)) events_.push_back(std::move(last));
  wslay_event_shutdown_read(context_);
}

}  // namespace sidestep::protocol
