#pragma once

#include "script/api/arguments.hpp"
#include "script/api/hooks.hpp"

namespace sidestep::script::lua {

struct Handlers {
  std::array<Handler, std::size(kRoomHookNames)> room;  ///< By `RoomHook`.
  sim::Behaviours behaviours;
};

/// Reads the table that the script returned, from the top of the stack. Its timers go into the
/// context. Adds a failure for each name or value that makes no sense.
Handlers read_handlers(lua_State* lua, std::string_view source, std::vector<Failure>& failures);

/// The keys that the script's table may have.
NameList top_level_names();

}  // namespace sidestep::script::lua
