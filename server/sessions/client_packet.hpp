#pragma once

#include "protocol/reliable/channel.hpp"
#include "protocol/wire/reader.hpp"
#include "server/core/refusal.hpp"
#include "server/sessions/input_buffer.hpp"
#include "sim/core/value.hpp"

// Reads what clients send: their packets, and the messages that those carry.
namespace sidestep::server {

/// The message of that name in game.proto, which explains each field. It points into the bytes that
/// it was read from.
struct ClientPacket {
  std::vector<NumberedInput> inputs;
  std::uint32_t acked_tick = 0;
  std::uint32_t acked_before = 0;
  std::uint32_t ack_delay_ms = 0;
  std::uint32_t compact_format = 0;
  protocol::wire::Submessage reliable_bytes;
  protocol::reliable::Segment reliable;    ///< Empty if it is absent.
  std::vector<std::string_view> messages;  ///< Not decoded, since they may yet be refused.
};

/// Overwrites `out`, and reuses its memory. False if the bytes are damaged or hold over 32 inputs.
[[nodiscard]] bool read_client_packet(std::string_view bytes, ClientPacket& out);

struct ChatMessage {
  std::string text;
};

struct CustomMessage {
  std::string name;
  sim::Value value;
};

struct DebugRequest {
  bool move_chains = false;
};

struct FollowRequest {
  std::uint32_t entity = 0;  ///< The id that clients know, which may be nobody's. 0 is to stop.
};

/// Nothing for a kind of message that this release does not know.
using ClientMessage =
    std::variant<std::monostate, ChatMessage, CustomMessage, DebugRequest, FollowRequest, Refusal>;

[[nodiscard]] ClientMessage read_client_message(const std::string& bytes);

/// Decodes nothing, so the message may yet be malformed.
[[nodiscard]] bool is_custom_message(const std::string& bytes);

}  // namespace sidestep::server
