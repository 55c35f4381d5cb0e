#pragma once

#include <array>
#include <cstdint>
#include <lua.hpp>

namespace sidestep::script::lua {

/// Every userdata that a script can hold starts with one of these, which orders it as a key.
using UserdataRank = std::array<std::int64_t, 4>;

/// Pushes a list of the table's keys, and returns their count. Numbers come first, then strings by
/// their bytes, false, true, userdata by rank, and tables and functions in the order of their
/// making.
lua_Integer push_ordered_keys(lua_State* lua, int table);

// `next` and `pairs`, in that order of keys.
int ordered_next(lua_State* lua);
int ordered_pairs(lua_State* lua);
/// What `pairs` returns is a closure of this.
int step_pairs(lua_State* lua);

}  // namespace sidestep::script::lua
