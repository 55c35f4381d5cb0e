#include "script/sandbox/library.hpp"

#include "script/sandbox/frozen.hpp"
#include "script/sandbox/key_order.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

/// The function is at index 2, after a slot for the verdict, and its arguments follow.
int finish_protected_call(lua_State* lua, int message_handler) {
  const int status = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, message_handler);
  luaL_checkstack(lua, 2, nullptr);
  Sandbox::of(lua).pass_on_stop(status);
  lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
  lua_replace(lua, 1);
  return lua_gettop(lua);
}

int basic_pcall(lua_State* lua) {
  luaL_checkany(lua, 1);
  lua_pushnil(lua);
  lua_insert(lua, 1);
  return finish_protected_call(lua, 0);
}

// Lua turns hooks off while it handles an error that a hook raised, so the script's own handler
// would run with no budget at all.
int handle_unless_stopped(lua_State* lua) {
  if (Sandbox::of(lua).stopped()) return 1;
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
}

int basic_xpcall(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, handle_unless_stopped, 1);
  lua_remove(lua, 2);
  lua_insert(lua, 1);
  return finish_protected_call(lua, 1);
}

int basic_tostring(lua_State* lua) {
  luaL_checkany(lua, 1);
  push_as_text(lua, 1);
  return 1;
}

int basic_rawget(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_checkany(lua, 2);
  lua_settop(lua, 2);
  get_own(lua, 1);
  return 1;
}

int basic_rawset(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  check_changeable(lua, 1, 2);
  ProxyTarget* target = target_of(lua, 1);
  if (target == nullptr) return call_stock(lua);
  luaL_checkany(lua, 3);
  target->set_entry(lua, 1, 2, 3);
  lua_settop(lua, 1);
  return 1;
}

int basic_rawlen(lua_State* lua) {
  if (const ProxyTarget* target = target_of(lua, 1)) {
    lua_pushinteger(lua, target->length());
    return 1;
  }
  if (lua_istable(lua, 1)) {
    push_contents(lua, 1);
    lua_replace(lua, 1);
  }
  return call_stock(lua);
}

void patch_basics(lua_State* lua) {
  static constexpr luaL_Reg kFunctions[] = {
      {"pcall", basic_pcall},   {"xpcall", basic_xpcall},        {"tostring", basic_tostring},
      {"rawget", basic_rawget}, {"getmetatable", get_metatable}, {"setmetatable", set_metatable},
      {"next", ordered_next},   {"pairs", ordered_pairs},        {nullptr, nullptr}};
  luaL_setfuncs(lua, kFunctions, 0);
  wrap_function(lua, "rawset", basic_rawset);
  wrap_function(lua, "rawlen", basic_rawlen);
  wrap_function(lua, "tonumber", charge_for_reading);
  wrap_function(lua, "select", charge_for_results);
}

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
  lua_setglobal(lua, "math");

  push_stock(lua, luaopen_utf8);
  for (const char* name : {"len", "offset"}) wrap_function(lua, name, charge_for_reading);
  wrap_function(lua, "codepoint", charge_for_results);
  lua_setglobal(lua, "utf8");
}

std::string_view push_as_text(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TUSERDATA) {
    luaL_tolstring(lua, index, nullptr);
  } else if (luaL_callmeta(lua, index, "__tostring") == 0) {
    lua_pushstring(lua, lua_typename(lua, type));
  } else if (lua_isstring(lua, -1) == 0) {
    raise(lua, "'__tostring' must return a string");
  }
  return text_at(lua, -1);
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
