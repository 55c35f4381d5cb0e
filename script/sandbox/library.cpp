#include "script/sandbox/library.hpp"

#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

void leave_out(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
}

// Not by luaL_requiref: Lua would search the loaded modules, in hash order, to word its errors.
void push_stock(lua_State* lua, lua_CFunction open) {
  lua_pushcfunction(lua, open);
  lua_call(lua, 0, 1);
}

}  // namespace

void open_library(lua_State* lua) {
  push_stock(lua, luaopen_base);
  leave_out(lua, {"collectgarbage", "dofile", "load", "loadfile", "print", "warn"});
  patch_basics(lua);

  push_stock(lua, luaopen_string);
  leave_out(lua, {"dump"});
  patch_strings(lua);
  lua_setglobal(lua, "string");

  push_stock(lua, luaopen_table);
  patch_tables(lua);
  lua_setglobal(lua, "table");

  push_stock(lua, luaopen_math);
  leave_out(lua, {"random", "randomseed"});
  // Some builds of Lua keep these from 5.3, and some do not.
  leave_out(lua, {"atan2", "cosh", "sinh", "tanh", "pow", "frexp", "ldexp", "log10"});
  lua_setglobal(lua, "math");

  push_stock(lua, luaopen_utf8);
  for (const char* name : {"len", "offset"}) wrap_function(lua, name, charge_for_reading);
  wrap_function(lua, "codepoint", charge_for_results);
  lua_setglobal(lua, "utf8");
}

// In the wrapper's own frame, so that errors name the function and the script's line.
int call_stock(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

int charge_for_reading(lua_State* lua) {
  std::size_t bytes = 0;
  for (int index = lua_gettop(lua); index > 0; --index) {
    if (lua_type(lua, index) == LUA_TSTRING) bytes += lua_rawlen(lua, index);
  }
  charge(lua, lua_gettop(lua) + cost_of_bytes(bytes));
  return charge_for_results(lua);
}

int charge_for_results(lua_State* lua) {
  const int results = call_stock(lua);
  luaL_checkstack(lua, 2, nullptr);
  charge(lua, results);
  return results;
}

}  // namespace sidestep::script::lua
