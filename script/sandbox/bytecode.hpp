#pragma once

#include <bitset>
#include <lua.hpp>

namespace sidestep::script::lua {

/// By an upvalue's number less 1.
using UpvalueSet = std::bitset<256>;

/// The upvalues of the Lua function on top of the stack to which it, or any function written within
/// it, has an assignment.
UpvalueSet assigned_upvalues(lua_State* lua);

}  // namespace sidestep::script::lua
