#pragma once

#include "server/scripts/api/context.hpp"

// `room.data` and `entity.data`. The first use in a tick lends the script a real Lua table, so that
// it behaves like any other, and `save_data` copies that back into the world.

namespace sidestep::server::lua {

/// A null `owner` is the room. Within a question, the table is read-only.
void push_data(lua_State* lua, sim::EntityId owner);
void replace_data(lua_State* lua, sim::EntityId owner, int table);

/// Reports what it cannot save, and saves the rest.
void save_data(lua_State* lua);

/// What a table counts for against limits.script_data_bytes.
std::int64_t weight_in(const sim::Table& table);
/// For whatever else a script adds to the saved world. Raises an error past the limit.
void claim_weight(lua_State* lua, std::int64_t growth);

}  // namespace sidestep::server::lua
