#pragma once

#include "script/api/arguments.hpp"

namespace sidestep::script::lua {

/// What the entity at that index had on screen, by its latest input. An NPC sees the present.
sim::Viewpoint viewpoint_at(lua_State* lua, int index);

}  // namespace sidestep::script::lua
