#include "server/sessions/client_packet.hpp"

#include <fmt/core.h>

#include "protocol/values/value_codec.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostInputsPerPacket = 32;
constexpr std::size_t kMostChatBytes = 1024;

bool read_input(std::string_view bytes, NumberedInput& out) {
  using Fields = protocol::schema::Input;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::sequence, out.sequence);
    in.read(Fields::stick_x, out.intent.stick.x);
    in.read(Fields::stick_y, out.intent.stick.y);
    in.read(Fields::buttons, out.intent.buttons);
    in.read(Fields::aim, out.intent.aim);
    in.read(Fields::shown_tick, out.intent.shown_tick);
  }
  return in.ok();
}

Refusal damaged_message() { return {Cause::kMalformedPacket, "a message was not a ClientMessage"}; }

ClientMessage read_chat_message(std::string_view bytes) {
  ChatMessage chat;
  protocol::wire::Reader in{bytes};
  std::string_view ignored_name;  // Read only so that it must be UTF-8.
  while (in.next()) {
    in.read(protocol::schema::Chat::text, chat.text);
    in.read(protocol::schema::Chat::name, ignored_name);
  }
  if (!in.ok()) return damaged_message();
  if (chat.text.size() <= kMostChatBytes) return chat;
  return Refusal{Cause::kMessageTooLarge, "a chat line is at most 1024 bytes"};
}

ClientMessage read_custom_message(std::string_view bytes) {
  CustomMessage custom;
  protocol::wire::Submessage value;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(protocol::schema::Custom::name, custom.name);
    in.read(protocol::schema::Custom::value, value);
  }
  const protocol::Decoded decoded = protocol::decode_value(value.bytes(), custom.value);
  if (!in.ok() || decoded == protocol::Decoded::kDamaged) return damaged_message();
  if (decoded == protocol::Decoded::kTooDeep) {
    return Refusal{
        Cause::kMalformedPacket,
        fmt::format("a message's value may nest at most {} deep", protocol::kMaxWireDepth)};
  }
  if (std::optional<std::string> fault = protocol::find_message_fault(custom.name, {})) {
    return Refusal{Cause::kMalformedPacket, std::move(*fault)};
  }
  return custom;
}

ClientMessage read_debug_request(std::string_view bytes) {
  DebugRequest debug;
  protocol::wire::Reader in{bytes};
  while (in.next()) in.read(protocol::schema::Debug::move_chains, debug.move_chains);
  if (!in.ok()) return damaged_message();
  return debug;
}

ClientMessage read_follow_request(std::string_view bytes) {
  FollowRequest follow;
  protocol::wire::Reader in{bytes};
  while (in.next()) in.read(protocol::schema::Follow::entity, follow.entity);
  if (!in.ok()) return damaged_message();
  return follow;
}

}  // namespace

bool read_client_packet(std::string_view bytes, ClientPacket& out) {
  using Fields = protocol::schema::ClientPacket;
  out.inputs.clear();
  out.acked_tick = out.acked_before = out.ack_delay_ms = out.compact_format = 0;
  out.reliable_bytes = {};
  out.messages.clear();
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    if (const auto input = in.get(Fields::inputs)) {
      if (out.inputs.size() == kMostInputsPerPacket) return false;
      if (!read_input(*input, out.inputs.emplace_back())) return false;
    }
    in.read(Fields::acked_tick, out.acked_tick);
    in.read(Fields::acked_before, out.acked_before);
    in.read(Fields::ack_delay_ms, out.ack_delay_ms);
    in.read(Fields::reliable, out.reliable_bytes);
    in.read(Fields::messages, out.messages);
    in.read(Fields::compact_format, out.compact_format);
  }
  return in.ok() && read_segment(out.reliable_bytes.bytes(), out.reliable);
}

// Each member of a `oneof` does away with the others.
ClientMessage read_client_message(const std::string& bytes) {
  using Fields = protocol::schema::ClientMessage;
  protocol::wire::Submessage chat;
  protocol::wire::Submessage custom;
  protocol::wire::Submessage debug;
  protocol::wire::Submessage follow;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    if (in.read(Fields::chat, chat)) custom = debug = follow = {};
    if (in.read(Fields::custom, custom)) chat = debug = follow = {};
    if (in.read(Fields::debug, debug)) chat = custom = follow = {};
    if (in.read(Fields::follow, follow)) chat = custom = debug = {};
  }
  if (!in.ok()) return damaged_message();
  if (chat) return read_chat_message(chat.bytes());
  if (custom) return read_custom_message(custom.bytes());
  if (follow) return read_follow_request(follow.bytes());
  return debug ? read_debug_request(debug.bytes()) : ClientMessage{};
}

bool is_custom_message(const std::string& bytes) {
  bool custom = false;
  protocol::wire::Reader in{bytes};
  while (in.next()) custom = custom || in.get(protocol::schema::ClientMessage::custom);
  return custom && in.ok();
}

}  // namespace sidestep::server
