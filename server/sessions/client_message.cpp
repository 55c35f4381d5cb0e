#include "server/sessions/client_message.hpp"

#include <fmt/core.h>

#include "protocol/values/value_codec.hpp"
#include "server/sessions/wire_fields.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostChatBytes = 1024;

ClientMessage read_custom_message(const v1::Custom& custom) {
  std::optional<sim::Value> value = protocol::read_value(custom.value());
  if (!value) {
    return Refusal{
        Cause::kMalformedPacket,
        fmt::format("a message's value may nest at most {} deep", protocol::kMaxWireDepth)};
  }
  if (std::optional<std::string> fault = protocol::find_message_fault(custom.name(), {})) {
    return Refusal{Cause::kMalformedPacket, std::move(*fault)};
  }
  return CustomMessage{custom.name(), std::move(*value)};
}

}  // namespace

ClientMessage read_client_message(const std::string& bytes) {
  v1::ClientMessage message;
  if (!message.ParseFromString(bytes)) {
    return Refusal{Cause::kMalformedPacket, "a message was not a ClientMessage"};
  }
  if (message.has_debug()) return DebugRequest{message.debug().move_chains()};
  if (message.has_custom()) return read_custom_message(message.custom());
  if (!message.has_chat()) return {};
  if (message.chat().text().size() > kMostChatBytes) {
    return Refusal{Cause::kMessageTooLarge, "a chat line is at most 1024 bytes"};
  }
  return ChatMessage{message.chat().text()};
}

bool is_custom_message(const std::string& bytes) {
  SplitMessage split;
  return split_message(bytes, v1::ClientMessage::kCustomFieldNumber, split) && !split.taken.empty();
}

}  // namespace sidestep::server
