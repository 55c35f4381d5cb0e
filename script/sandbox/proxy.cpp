#include "script/sandbox/proxy.hpp"

#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

// The addresses of these are keys that no script can make.
char target_key;  // In a proxy: its target's id.
char fitted_key;  // In a metatable: the same for proxies. In the registry: that for one with none.

/// The script's own metamethod, or nil.
constexpr int kFallback = lua_upvalueindex(1);

int index_proxy(lua_State* lua) {
  target_of(lua, 1)->push_entry(lua, 1, 2);
  if (!lua_isnil(lua, -1) || lua_isnil(lua, kFallback)) return 1;
  lua_settop(lua, 2);
  if (lua_isfunction(lua, kFallback)) {
    lua_pushvalue(lua, kFallback);
    lua_insert(lua, 1);
    lua_call(lua, 2, 1);
  } else {
    lua_gettable(lua, kFallback);
  }
  return 1;
}

int assign_to_proxy(lua_State* lua) {
  ProxyTarget& target = *target_of(lua, 1);
  bool falls_back = !lua_isnil(lua, kFallback);
  if (falls_back) {
    target.check_changeable(lua, 2);
    target.push_entry(lua, 1, 2);
    falls_back = lua_isnil(lua, -1);
    lua_settop(lua, 3);
  }
  if (!falls_back) {
    target.set_entry(lua, 1, 2, 3);
  } else if (lua_isfunction(lua, kFallback)) {
    lua_pushvalue(lua, kFallback);
    lua_insert(lua, 1);
    lua_call(lua, 3, 0);
  } else {
    lua_settable(lua, kFallback);
  }
  return 0;
}

int length_of_proxy(lua_State* lua) {
  lua_pushinteger(lua, target_of(lua, 1)->length());
  return 1;
}

}  // namespace

void make_proxy(lua_State* lua, int table, std::unique_ptr<ProxyTarget> target) {
  table = lua_absindex(lua, table);
  if (lua_getmetatable(lua, table) == 0) lua_pushnil(lua);
  fit_metatable_to_proxy(lua);
  ProxyTargets& targets = Sandbox::of(lua).proxy_targets();
  lua_pushinteger(lua, targets.first_id + std::ssize(targets.live));
  targets.live.push_back(std::move(target));
  lua_rawsetp(lua, table, &target_key);
  lua_setmetatable(lua, table);
}

ProxyTarget* target_of(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) return nullptr;
  const bool is_proxy = lua_rawgetp(lua, index, &target_key) != LUA_TNIL;
  const lua_Integer id = is_proxy ? lua_tointeger(lua, -1) : 0;
  lua_pop(lua, 1);
  if (!is_proxy) return nullptr;
  const ProxyTargets& targets = Sandbox::of(lua).proxy_targets();
  if (id < targets.first_id) raise(lua, "this table is left from an earlier tick");
  return targets.live[id - targets.first_id].get();
}

void fit_metatable_to_proxy(lua_State* lua) {
  const int plain = lua_gettop(lua);
  const int keeper = lua_isnil(lua, plain) ? LUA_REGISTRYINDEX : plain;
  if (lua_rawgetp(lua, keeper, &fitted_key) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    if (keeper == plain) {
      for (lua_pushnil(lua); lua_next(lua, plain) != 0;) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, plain + 1);
      }
    }
    wrap_function(lua, "__index", index_proxy);
    wrap_function(lua, "__newindex", assign_to_proxy);
    const bool has_length = lua_getfield(lua, -1, "__len") != LUA_TNIL;
    lua_pop(lua, 1);
    if (!has_length) set_function(lua, "__len", length_of_proxy);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, keeper, &fitted_key);
  }
  lua_replace(lua, plain);
}

}  // namespace sidestep::script::lua
