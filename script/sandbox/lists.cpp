#include "script/sandbox/lists.hpp"

#include "script/sandbox/frozen.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfMarking = 4;

// In the registry: the marked tables, as weak keys. Within a table, every loop would meet the mark.
char lists_key;

}  // namespace

void mark_as_list(lua_State* lua, int table) {
  table = lua_absindex(lua, table);
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &lists_key) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &lists_key);
  }
  lua_pushvalue(lua, table);
  lua_pushboolean(lua, 1);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

bool is_marked_as_list(lua_State* lua, int table) {
  table = lua_absindex(lua, table);
  const int top = lua_gettop(lua);
  bool is_marked = false;
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &lists_key) != LUA_TNIL) {
    lua_pushvalue(lua, table);
    is_marked = lua_rawget(lua, top + 1) != LUA_TNIL;
    push_contents(lua, table);
    is_marked = is_marked || lua_rawget(lua, top + 1) != LUA_TNIL;
  }
  lua_settop(lua, top);
  return is_marked;
}

int table_list(lua_State* lua) {
  if (lua_gettop(lua) > 1) raise(lua, "table.list takes one table: write table.list{1, 2}");
  charge(lua, kCostOfMarking);
  if (lua_isnoneornil(lua, 1)) {
    lua_settop(lua, 0);
    lua_newtable(lua);
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_pushliteral(lua, "list");
  if (ProxyTarget* target = target_of(lua, 1)) {
    target->mark_as_list(lua, 2);
  } else if (!is_marked_as_list(lua, 1)) {
    check_changeable(lua, 1, 2);
    mark_as_list(lua, 1);
  }
  lua_settop(lua, 1);
  return 1;
}

}  // namespace sidestep::script::lua
