#pragma once

#include "script/api/context.hpp"

// `room.data` and `entity.data`, and the one limit on all that a script saves.

namespace sidestep::script::lua {

/// A null `owner` is the room.
void push_data(lua_State* lua, sim::EntityId owner);
void replace_data(lua_State* lua, sim::EntityId owner, int table);
/// Null if the entity is gone.
inline sim::Table* data_to_edit(sim::World& world, sim::EntityId owner) {
  return owner ? world.edit_data(owner) : &world.room_data();
}
/// For a timer: a table is not copied until it is changed.
void push_saved_copy(lua_State* lua, const sim::Value& value);

/// Lets go of the tables that the script has opened. What it wrote is in the world already.
void close_data(lua_State* lua);

/// What a whole table of data or properties counts for against limits.script_data_bytes.
std::int64_t weight_in(const sim::Table& table);
/// Whether the saved world may grow by so much. It may always shrink.
bool has_room_for(Context& context, std::int64_t growth);
std::string past_data_limit(const Context& context);
/// Raises an error unless it may.
void check_room_for(lua_State* lua, std::int64_t growth);

}  // namespace sidestep::script::lua
