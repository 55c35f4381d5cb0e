#pragma once

#include "script/api/classes.hpp"

// What players and spectators have in common, as a script holds them.

namespace sidestep::script::lua {

inline constexpr std::size_t kMostReasonBytes = 256;

void push_person(lua_State* lua, Person person);
/// Raises an error unless the value is a player or a spectator. They may have gone.
Person person_at(lua_State* lua, int index);
/// Raises an error unless the value is a spectator who is still here.
SpectatorId spectator_at(lua_State* lua, int index);

/// Text that a client will be shown. Raises an error unless it is a string of UTF-8. One that is
/// too long, or that ends in the middle of a character, is cut.
std::string shown_text_at(lua_State* lua, int index, std::size_t most_bytes);

// These are members of both classes.
void get_connected(lua_State* lua);
int kick_person(lua_State* lua);

int spectator_send(lua_State* lua);
int room_spectators(lua_State* lua);

}  // namespace sidestep::script::lua
