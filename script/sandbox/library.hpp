#pragma once

#include <lua.hpp>
#include <string_view>

namespace sidestep::script::lua {

/// Fills the globals with as much of Lua's standard library as is safe. Whatever would differ
/// between processes, or could loop outside the budget, is replaced.
void open_library(lua_State* lua);

/// Pushes what `tostring` gives, which is never an address.
std::string_view push_as_text(lua_State* lua, int index);

// Each of these patches the stock table on top of the stack.
void patch_strings(lua_State* lua);
void patch_tables(lua_State* lua);

/// For a wrapper that `wrap_function` has put round a stock function.
int call_stock(lua_State* lua);
/// A wrapper for a function that reads the whole of its string arguments.
int charge_for_reading(lua_State* lua);
/// A wrapper for a function that may return very many values.
int charge_for_results(lua_State* lua);

/// What `string.gmatch` returns is a closure of this.
int step_matches(lua_State* lua);

}  // namespace sidestep::script::lua
