#pragma once

#include <lua.hpp>
#include <vector>

#include "server/scripts/fault.hpp"

namespace sidestep::server::lua {

/// Leaves a loaded script nowhere to keep state. It freezes the globals and every table that they
/// or the value on top of the stack lead to, and notes the value of every upvalue on the way.
void seal(lua_State* lua);

/// Puts back the upvalues that have changed since `seal`, and names them.
std::vector<ScriptFailure> restore_upvalues(lua_State* lua);

}  // namespace sidestep::server::lua
