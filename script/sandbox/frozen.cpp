#include "script/sandbox/frozen.hpp"

#include "script/sandbox/library.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

// The addresses of these are keys that no script can make.
char frozen_key;    // In a frozen table: its contents.
char viewed_key;    // In a view: the table that it shows. In the registry: every view's metatable.
char why_key;       // In a view: why it cannot be changed.
char withheld_key;  // In a view: why each of some keys cannot be read.
char given_key;     // In the copy of a metatable: the original.
char copy_key;      // In a frozen table that has served as a metatable: the copy.

bool has_hidden(lua_State* lua, int table, const char& key) {
  const bool found = lua_rawgetp(lua, table, &key) != LUA_TNIL;
  lua_pop(lua, 1);
  return found;
}

/// Null unless the table is a view.
const char* why_viewed(lua_State* lua, int table) {
  lua_rawgetp(lua, table, &why_key);
  const auto* why = static_cast<const char*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  return why;
}

int refuse_change(lua_State* lua) {
  check_changeable(lua, 1, 2);
  return 0;
}

int length_of_contents(lua_State* lua) {
  push_contents(lua, 1);
  push(lua, lua_rawlen(lua, -1));
  return 1;
}

int read_through_view(lua_State* lua) {
  if (lua_rawgetp(lua, 1, &withheld_key) != LUA_TNIL) {
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    if (const auto* why = static_cast<const char*>(lua_touserdata(lua, -1))) {
      raise(lua, {"cannot read '", push_as_text(lua, 2), "': ", why});
    }
  }
  lua_settop(lua, 2);
  get_own(lua, 1);
  return 1;
}

int views_are_equal(lua_State* lua) {
  push_contents(lua, 1);
  push_contents(lua, 2);
  lua_pushboolean(lua, lua_rawequal(lua, -1, -2));
  return 1;
}

/// Calls the script's __index with the shell, since it must not see the contents.
int index_as_shell(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, lua_upvalueindex(2));
  lua_pushvalue(lua, 2);
  lua_call(lua, 2, 1);
  return 1;
}

void push_metatable_copy(lua_State* lua, int given) {
  push_contents(lua, given);
  const int contents = lua_gettop(lua);
  for (const char* name : {"__gc", "__mode"}) {
    lua_pushstring(lua, name);
    if (lua_rawget(lua, contents) != LUA_TNIL) {
      raise(lua, {"'", name, "' is left out: it would show when garbage is collected"});
    }
    lua_pop(lua, 1);
  }
  lua_newtable(lua);
  std::int64_t visited = 0;
  for (lua_pushnil(lua); lua_next(lua, contents) != 0; ++visited) {
    if (lua_type(lua, -2) == LUA_TSTRING && text_at(lua, -2).starts_with("__")) {
      lua_pushvalue(lua, -2);
      lua_pushvalue(lua, -1);
      get_own(lua, given);
      lua_rawset(lua, contents + 1);
    }
    lua_pop(lua, 1);
  }
  lua_pushvalue(lua, given);
  lua_rawsetp(lua, -2, &given_key);
  lua_remove(lua, contents);
  // A frozen table is copied only once, so a charge would depend on what ran before a restore.
  if (!has_hidden(lua, given, frozen_key)) charge(lua, visited);
}

void hollow_out(lua_State* lua, int shell) {
  lua_newtable(lua);
  const int contents = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, shell) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, contents);
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, shell);
  }
  lua_rawsetp(lua, shell, &frozen_key);
}

void guard_shell(lua_State* lua, int shell) {
  push_contents(lua, shell);
  const int contents = lua_gettop(lua);
  if (push_given_metatable(lua, shell) == LUA_TNIL) {
    lua_newtable(lua);
  } else {
    push_metatable_copy(lua, contents + 1);
  }
  const int guard = lua_gettop(lua);

  // What the contents lack is looked up as the script had asked.
  if (lua_getfield(lua, guard, "__index") != LUA_TNIL) {
    if (lua_isfunction(lua, -1)) {
      lua_pushvalue(lua, shell);
      lua_pushcclosure(lua, index_as_shell, 2);
    }
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, contents);
  }
  lua_settop(lua, guard);
  const bool has_length = lua_getfield(lua, guard, "__len") != LUA_TNIL;
  lua_copy(lua, contents, -1);
  lua_setfield(lua, guard, "__index");
  set_function(lua, "__newindex", refuse_change);
  if (!has_length) set_function(lua, "__len", length_of_contents);
  lua_setmetatable(lua, shell);
}

void push_copy_of_proxy(lua_State* lua, int proxy, ProxyTarget& target) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  lua_newtable(lua);
  const int key = lua_gettop(lua) + 1;
  for (lua_pushnil(lua); target.push_next_key(lua, key, 0), !lua_isnil(lua, -1);) {
    lua_copy(lua, -1, key);
    target.push_entry(lua, proxy, key);
    lua_rawset(lua, key - 1);
  }
  lua_settop(lua, key - 1);
}

}  // namespace

void freeze_tables(lua_State* lua) {
  const int list = lua_gettop(lua);
  for (const auto pass : {hollow_out, guard_shell}) {
    for (lua_Integer at = 1; lua_rawgeti(lua, list, at) != LUA_TNIL; ++at) {
      pass(lua, list + 1);
      lua_settop(lua, list);
    }
    lua_settop(lua, list);
  }
}

void make_read_only(lua_State* lua, const char* why) {
  if (!lua_istable(lua, -1) || has_hidden(lua, -1, frozen_key)) return;
  lua_createtable(lua, 0, 2);
  lua_pushlightuserdata(lua, const_cast<char*>(why));
  lua_rawsetp(lua, -2, &why_key);
  push_contents(lua, -2);
  lua_rawsetp(lua, -2, &viewed_key);
  lua_remove(lua, -2);
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &viewed_key) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    set_function(lua, "__index", read_through_view);
    set_function(lua, "__newindex", refuse_change);
    set_function(lua, "__len", length_of_contents);
    set_function(lua, "__eq", views_are_equal);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &viewed_key);
  }
  lua_setmetatable(lua, -2);
}

void withhold(lua_State* lua, const char* why) {
  const int view = lua_gettop(lua) - 1;
  if (lua_rawgetp(lua, view, &withheld_key) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, view, &withheld_key);
  }
  lua_insert(lua, -2);
  lua_pushlightuserdata(lua, const_cast<char*>(why));
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

bool is_read_only(lua_State* lua, int table) {
  return has_hidden(lua, table, frozen_key) || has_hidden(lua, table, viewed_key);
}

void push_contents(lua_State* lua, int table) {
  if (ProxyTarget* target = target_of(lua, table)) {
    return push_copy_of_proxy(lua, lua_absindex(lua, table), *target);
  }
  for (const char* key : {&frozen_key, &viewed_key}) {
    if (lua_rawgetp(lua, table, key) != LUA_TNIL) return;
    lua_pop(lua, 1);
  }
  lua_pushvalue(lua, table);
}

int get_own(lua_State* lua, int table) {
  table = lua_absindex(lua, table);
  if (ProxyTarget* target = target_of(lua, table)) {
    target->push_entry(lua, table, lua_gettop(lua));
    lua_remove(lua, -2);
    return lua_type(lua, -1);
  }
  push_contents(lua, table);
  lua_insert(lua, -2);
  const int type = lua_rawget(lua, -2);
  lua_remove(lua, -2);
  if (const char* why = type == LUA_TTABLE ? why_viewed(lua, table) : nullptr) {
    make_read_only(lua, why);
  }
  return type;
}

void check_changeable(lua_State* lua, int table, int key) {
  if (const ProxyTarget* target = target_of(lua, table)) return target->check_changeable(lua, key);
  const char* why = has_hidden(lua, table, frozen_key)
                        ? "globals, and tables made while loading, are frozen; use a local, "
                          "or room.data for what must last"
                        : why_viewed(lua, table);
  if (why != nullptr) raise(lua, {"cannot set '", push_as_text(lua, key), "': ", why});
}

int push_given_metatable(lua_State* lua, int table) {
  if (lua_getmetatable(lua, table) == 0) {
    lua_pushnil(lua);
    return LUA_TNIL;
  }
  const int type = lua_rawgetp(lua, -1, &given_key);
  lua_remove(lua, -2);
  return type;
}

int get_metatable(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__metatable") == LUA_TNIL) push_given_metatable(lua, 1);
  return 1;
}

int set_metatable(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
  lua_settop(lua, 2);
  lua_pushliteral(lua, "metatable");
  check_changeable(lua, 1, 3);
  if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) {
    raise(lua, "cannot change a protected metatable");
  }
  if (lua_isnil(lua, 2)) {
    lua_pushnil(lua);
  } else if (lua_rawgetp(lua, 2, &copy_key) == LUA_TNIL) {
    push_metatable_copy(lua, 2);
    if (has_hidden(lua, 2, frozen_key)) {
      lua_pushvalue(lua, -1);
      lua_rawsetp(lua, 2, &copy_key);
    }
  }
  if (target_of(lua, 1) != nullptr) fit_metatable_to_proxy(lua);
  lua_setmetatable(lua, 1);
  lua_settop(lua, 1);
  return 1;
}

}  // namespace sidestep::script::lua
