#pragma once

#include <lua.hpp>

// The mark that makes one of Lua's own tables a list even when it is empty. A proxy's target keeps
// its own.

namespace sidestep::script::lua {

void mark_as_list(lua_State* lua, int table);
/// The mark stays with a table that is frozen, and shows through a view.
bool is_marked_as_list(lua_State* lua, int table);

/// `table.list`
int table_list(lua_State* lua);

}  // namespace sidestep::script::lua
