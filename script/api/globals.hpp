#pragma once

#include <lua.hpp>

namespace sidestep::script::lua {

/// Defines `print`, which goes to the host, and `math.random`, which draws on the world.
void open_globals(lua_State* lua);

}  // namespace sidestep::script::lua
