#pragma once

#include "script/api/arguments.hpp"

namespace sidestep::script::lua {

/// Such as `{x = 1, jump = true}`, or nil. Any place in it is as seen from the entity at index 1.
sim::Intent intent_at(lua_State* lua, int table);
/// The bit of a button, which is given by its name or its number.
std::uint32_t button_at(lua_State* lua, int index);

/// What the entity at that index had on screen, by its latest input. An NPC sees the present.
sim::Viewpoint viewpoint_at(lua_State* lua, int index);

}  // namespace sidestep::script::lua
