#pragma once

#include "script/api/storage.hpp"

// `data`, `properties`, `private`, `predicted`, `metadata` and `save`, as a script gets and assigns
// them.

namespace sidestep::script::lua {

void push_root(lua_State* lua, Root root);
/// Raises an error, with nothing changed, unless the table at that index may be the root's.
void replace_root(lua_State* lua, Root root, int table);
/// Copies an argument, and raises an error unless it may be an entity's properties.
sim::Table entity_properties_at(lua_State* lua, int index);
/// For a timer: a table is not copied until it is changed.
void push_saved_copy(lua_State* lua, const sim::Value& value);

/// Lets go of the tables and the teams that the script has opened. What it wrote is in the world
/// already.
void close_data(lua_State* lua);

}  // namespace sidestep::script::lua
