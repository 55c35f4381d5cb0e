#include "server/cli/bots/state_copies.hpp"

#include "script/api/values.hpp"
#include "script/sandbox/frozen.hpp"
#include "script/sandbox/lists.hpp"
#include "server/cli/bots/handles.hpp"

namespace sidestep::cli::bots {
namespace {

/// Those that are in use, by their hashes.
void push_copies(lua_State* lua) {
  static char key;
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &key) != LUA_TNIL) return;
  lua_pop(lua, 1);
  push_cache(lua);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &key);
}

void push_shared_copy(lua_State* lua, const sim::Value& value) {
  const sim::Table* table = value.table();
  if (table == nullptr) return script::lua::push_value(lua, value, script::lua::Form::kPublic);
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const auto hash = static_cast<lua_Integer>(value.hash());
  push_copies(lua);
  if (lua_rawgeti(lua, -1, hash) == LUA_TNIL) {
    lua_pop(lua, 1);
    script::lua::charge(lua, 4 + 2 * std::ssize(*table));
    lua_newtable(lua);
    if (table->is_marked_as_list()) script::lua::mark_as_list(lua, -1);
    for (const auto& [key, inner] : *table) {
      script::lua::push_key(lua, key, script::lua::Form::kPublic);
      push_shared_copy(lua, inner);
      lua_rawset(lua, -3);
    }
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, hash);
  }
  lua_remove(lua, -2);
}

}  // namespace

void push_state(lua_State* lua, const sim::Value& value) {
  push_shared_copy(lua, value);
  script::lua::make_read_only(lua, "only the server changes state; a bot's own goes in bot.data");
}

void push_kept_state(lua_State* lua, const sim::Table& table, const char* name) {
  push_state(lua, table);
  push_store(lua, own_pilot(lua));
  lua_pushvalue(lua, -2);
  lua_setfield(lua, -2, name);
  lua_pop(lua, 1);
}

}  // namespace sidestep::cli::bots
