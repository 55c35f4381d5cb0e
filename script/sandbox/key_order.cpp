#include "script/sandbox/key_order.hpp"

#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

#include "script/sandbox/frozen.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfSortingKey = 8;

// A long double holds every integer and every float exactly.
using KeyRank = std::variant<long double, std::string_view, bool, UserdataRank, std::uint64_t>;

KeyRank rank_of_key(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
      return lua_isinteger(lua, index) != 0 ? static_cast<long double>(lua_tointeger(lua, index))
                                            : static_cast<long double>(lua_tonumber(lua, index));
    case LUA_TSTRING:
      return text_at(lua, index);
    case LUA_TBOOLEAN:
      return lua_toboolean(lua, index) != 0;
    case LUA_TUSERDATA:
      return *static_cast<const UserdataRank*>(lua_touserdata(lua, index));
    default:
      if (lua_iscfunction(lua, index) != 0) raise(lua, "a built-in function has no order as a key");
      return Sandbox::serial_of(lua_topointer(lua, index));
  }
}

/// Returns as `next` does.
int next_in_proxy(lua_State* lua, int proxy, int key, lua_Integer loop) {
  ProxyTarget& target = *target_of(lua, proxy);
  target.push_next_key(lua, key, loop);
  if (lua_isnil(lua, -1)) return 1;
  target.push_entry(lua, proxy, lua_gettop(lua));
  return 2;
}

/// Its upvalues are the proxy, the latest key, and the loop's number.
int step_proxy_pairs(lua_State* lua) {
  lua_settop(lua, 0);
  for (const int upvalue : {1, 2}) lua_pushvalue(lua, lua_upvalueindex(upvalue));
  const int results = next_in_proxy(lua, 1, 2, lua_tointeger(lua, lua_upvalueindex(3)));
  if (results == 2) lua_copy(lua, -2, lua_upvalueindex(2));
  return results;
}

}  // namespace

// The charge comes after each walk: where in the walk a budget ran out would depend on hashes.
lua_Integer push_ordered_keys(lua_State* lua, int table) {
  push_contents(lua, table);
  const int contents = lua_gettop(lua);
  lua_newtable(lua);
  std::vector<std::pair<KeyRank, lua_Integer>> keys;
  for (lua_pushnil(lua); lua_next(lua, contents) != 0;) {
    keys.emplace_back(rank_of_key(lua, -2), std::ssize(keys) + 1);
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, contents + 1, std::ssize(keys));
  }
  charge(lua, std::ssize(keys) * kCostOfSortingKey);
  if (!std::ranges::is_sorted(keys)) {
    std::ranges::sort(keys);
    lua_createtable(lua, static_cast<int>(keys.size()), 0);
    for (lua_Integer at = 0; at < std::ssize(keys); ++at) {
      lua_rawgeti(lua, contents + 1, keys[at].second);
      lua_rawseti(lua, -2, at + 1);
    }
  }
  lua_replace(lua, contents);
  lua_settop(lua, contents);
  return std::ssize(keys);
}

int ordered_next(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  if (target_of(lua, 1) != nullptr) return next_in_proxy(lua, 1, 2, 0);
  std::optional<KeyRank> after;
  if (!lua_isnil(lua, 2)) after = rank_of_key(lua, 2);
  push_contents(lua, 1);
  lua_pushnil(lua);  // The least key so far.
  std::optional<KeyRank> least;
  std::int64_t visited = 0;
  for (lua_pushnil(lua); lua_next(lua, 3) != 0; ++visited) {
    lua_pop(lua, 1);
    const KeyRank rank = rank_of_key(lua, -1);
    if ((after && rank <= *after) || (least && rank >= *least)) continue;
    least = rank;
    lua_copy(lua, -1, 4);
  }
  charge(lua, visited);
  if (!least) return 1;
  lua_pushvalue(lua, 4);
  get_own(lua, 1);
  return 2;
}

int step_pairs(lua_State* lua) {
  const int table = lua_upvalueindex(1);
  const int keys = lua_upvalueindex(2);
  const int place = lua_upvalueindex(3);
  for (lua_Integer at = lua_tointeger(lua, place) + 1; lua_rawgeti(lua, keys, at) != LUA_TNIL;
       ++at) {
    lua_pushinteger(lua, at);
    lua_replace(lua, place);
    lua_pushvalue(lua, -1);
    if (get_own(lua, table) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
  return 1;
}

int ordered_pairs(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_pushvalue(lua, 1);
  if (ProxyTarget* target = target_of(lua, 1)) {
    lua_pushnil(lua);
    lua_pushinteger(lua, target->start_loop());
    lua_pushcclosure(lua, step_proxy_pairs, 3);
  } else {
    push_ordered_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_pairs, 3);
  }
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

}  // namespace sidestep::script::lua
