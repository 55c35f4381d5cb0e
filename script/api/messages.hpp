#pragma once

#include "script/api/context.hpp"

// What a script makes known outside its room. Each raises an error for what cannot go.

namespace sidestep::script::lua {

/// In instructions, for what goes to the log.
inline constexpr int kCostOfLoggedByte = 4;

/// For both, the name is at index 2 and the value at index 3. A null `player` is everybody.
void send_message(lua_State* lua, sim::EntityId player);
void emit_event(lua_State* lua);

void check_properties(lua_State* lua, const sim::Table& properties);

}  // namespace sidestep::script::lua
