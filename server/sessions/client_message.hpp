#pragma once

#include <string>
#include <variant>

#include "server/core/refusal.hpp"
#include "sim/core/value.hpp"

namespace sidestep::server {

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

/// Nothing for a kind of message that this release does not know.
using ClientMessage =
    std::variant<std::monostate, ChatMessage, CustomMessage, DebugRequest, Refusal>;

[[nodiscard]] ClientMessage read_client_message(const std::string& bytes);

/// Decodes nothing, so the message may yet be malformed.
[[nodiscard]] bool is_custom_message(const std::string& bytes);

}  // namespace sidestep::server
