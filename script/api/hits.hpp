#pragma once

#include "script/api/arguments.hpp"

// A hit, as the table that a script sees.

namespace sidestep::script::lua {

void push_hit(lua_State* lua, const sim::Hit& hit);
void push_hit_outcome(lua_State* lua, sim::HitOutcome outcome);

/// Reads back what a handler may have changed in a table from `push_hit`.
sim::Hit edited_hit_at(lua_State* lua, int index, sim::Hit hit);
/// A script's own hit, with no target yet.
sim::Hit new_hit_at(lua_State* lua, int index);

}  // namespace sidestep::script::lua
