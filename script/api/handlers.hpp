#pragma once

#include "script/api/context.hpp"

namespace sidestep::script::lua {

enum class RoomHook : std::uint8_t {
  kStart,
  kReload,
  kJoin,
  kLeave,
  kMessage,
  kPress,
  kTick,
  kLevelExit
};

struct Handlers {
  std::array<Handler, 8> room;  ///< By `RoomHook`.
  sim::Behaviours behaviours;
};

/// Reads the table that the script returned, from the top of the stack. Its timers go into the
/// context. Adds a failure for each name or value that makes no sense.
Handlers read_handlers(lua_State* lua, std::string_view source, std::vector<Failure>& failures);

std::vector<std::string> handler_names();

}  // namespace sidestep::script::lua
