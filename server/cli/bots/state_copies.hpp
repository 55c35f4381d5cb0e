#pragma once

#include <lua.hpp>

#include "sim/core/value.hpp"

namespace sidestep::cli::bots {

/// A table is pushed read-only. All bots share one copy of it, and of each table within it, for as
/// long as its contents stay the same.
void push_state(lua_State* lua, const sim::Value& value);
/// The same, but the copy is kept under `name` for the bot at index 1, even while the script does
/// not hold it.
void push_kept_state(lua_State* lua, const sim::Table& table, const char* name);

}  // namespace sidestep::cli::bots
