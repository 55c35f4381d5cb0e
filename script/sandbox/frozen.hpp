#pragma once

#include <lua.hpp>
#include <optional>
#include <string>

// Tables that a script can read but not change. Such a table is an empty shell, whose metatable
// reads from its contents, which the script cannot reach.

namespace sidestep::script::lua {

/// Leaves a loaded script nowhere to keep state. It freezes the globals and every table that they,
/// its modules or the value on top of the stack lead to. It notes the value of each upvalue on the
/// way to which the script has an assignment, and has the sandbox watch those.
void freeze_script(lua_State* lua);

/// Pushes the table in which `require` keeps what modules gave. It is frozen with the script.
void push_loaded_modules(lua_State* lua);

/// Puts back those that have changed since `freeze_script`, and names one. It allocates nothing in
/// Lua.
std::optional<std::string> restore_upvalues(lua_State* lua);

/// Freezes, in place, each table in the list on top of the stack.
void freeze_tables(lua_State* lua);

/// If a table is on top of the stack, replaces it with a view through which neither it nor any
/// table within it can be changed. `why` ends the error for trying, and must be a literal.
void make_read_only(lua_State* lua, const char* why);

/// Pops a key, and makes reading it an error in the view on top of the stack. `why` is as above.
void withhold(lua_State* lua, const char* why);

/// Whether it is frozen or a view.
bool is_read_only(lua_State* lua, int table);
/// Pushes the table that holds the entries of this one: itself, unless it is frozen or a view. For
/// a proxy it is a copy.
void push_contents(lua_State* lua, int table);
/// As lua_rawget, for any table.
int get_own(lua_State* lua, int table);
/// Raises an error that names the key if the table may not be changed.
void check_changeable(lua_State* lua, int table, int key);

// Lua is only ever given a copy of a script's metatable, so that no table can be made weak later.
int set_metatable(lua_State* lua);
int get_metatable(lua_State* lua);
/// Pushes the metatable that the script gave to this table, or nil.
int push_given_metatable(lua_State* lua, int table);

}  // namespace sidestep::script::lua
