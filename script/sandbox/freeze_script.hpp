#pragma once

#include <lua.hpp>
#include <optional>
#include <string>

namespace sidestep::script::lua {

/// Leaves a loaded script nowhere to keep state. It freezes the globals and every table that they
/// or the value on top of the stack lead to. It notes the value of each upvalue on the way to which
/// the script has an assignment, and has the sandbox watch those.
void freeze_script(lua_State* lua);

/// Puts back those that have changed since `freeze_script`, and names one. It allocates nothing in
/// Lua.
std::optional<std::string> restore_upvalues(lua_State* lua);

}  // namespace sidestep::script::lua
