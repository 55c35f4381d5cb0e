#pragma once

#include "script/api/classes.hpp"

// A team is only a name: that of some entities, and of a table of properties.

namespace sidestep::script::lua {

/// Raises an error unless the value may name a team.
std::string team_name_at(lua_State* lua, int index);
/// Raises an error unless the value is a Team.
std::string name_of_team(lua_State* lua, int index);

/// `room:team`
int room_team(lua_State* lua);
// `entity.team`, as a `Field`.
void get_entity_team(lua_State* lua);
void set_entity_team(lua_State* lua);

/// As `World::spawn`. A script sees the team from the first notice on. It may be empty.
sim::EntityId spawn_in_team(Context& context, const sim::Placement& placement,
                            const std::string& team);

}  // namespace sidestep::script::lua
