#include "script/api/saved_data.hpp"

#include "script/api/data_proxy.hpp"
#include "script/api/values.hpp"
#include "script/players.hpp"
#include "script/timers.hpp"

namespace sidestep::script::lua {
namespace {

const sim::Table& data_of(const sim::World& world, sim::EntityId owner) {
  return owner ? world.data(owner) : world.room_data();
}

/// Makes the proxy on top of the stack the owner's, and leaves it there.
void give_to_owner(lua_State* lua, sim::EntityId owner) {
  Context& context = Context::of(lua);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context.data_tables);
  if (lua_rawgeti(lua, -1, key_of(owner)) == LUA_TNIL) context.data_owners.push_back(owner);
  DataProxy* old = DataProxy::at(lua, -1);
  lua_copy(lua, -3, -1);
  lua_rawseti(lua, -2, key_of(owner));
  lua_pop(lua, 1);
  if (old != nullptr) old->leave(owner);
  DataProxy::at(lua, -1)->enter(owner);
}

}  // namespace

void push_data(lua_State* lua, sim::EntityId owner) {
  const Context& context = Context::of(lua);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context.data_tables);
  if (lua_rawgeti(lua, -1, key_of(owner)) != LUA_TNIL) return;
  DataProxy::push(lua, data_of(context.world, owner));
  give_to_owner(lua, owner);
}

void replace_data(lua_State* lua, sim::EntityId owner, int table) {
  sim::World& world = world_to_change(lua);
  sim::Table saved = table_at(lua, table, Form::kSaved, "data");
  check_room_for(lua, weight_in(saved) - weight_in(data_of(world, owner)));
  if (DataProxy::adopt(lua, table, saved) != nullptr) {
    lua_pushvalue(lua, table);
  } else {
    DataProxy::push(lua, saved);
  }
  give_to_owner(lua, owner);
  *data_to_edit(world, owner) = std::move(saved);
}

void push_saved_copy(lua_State* lua, const sim::Value& value) {
  if (value.table() == nullptr) return push_value(lua, value, Form::kSaved);
  DataProxy::push(lua, *value.table());
}

void close_data(lua_State* lua) {
  Context& context = Context::of(lua);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context.data_tables);
  for (const sim::EntityId owner : context.data_owners) {
    lua_pushnil(lua);
    lua_rawseti(lua, -2, key_of(owner));
  }
  lua_pop(lua, 1);
  context.data_owners.clear();
  context.proxy_targets().clear();
}

std::int64_t weight_in(const sim::Table& table) {
  return table.empty() ? 0 : static_cast<std::int64_t>(table.weight());
}

bool has_room_for(Context& context, std::int64_t growth) {
  if (growth <= 0) return true;
  sim::World& world = context.world;
  const auto others =
      static_cast<std::int64_t>(weight_of_timers(world) + world.weigh_entity_tables());
  return weight_in(world.room_data()) + others + growth <= context.limits().data_bytes;
}

std::string past_data_limit(const Context& context) {
  return concat(
      {"the room's data would pass limits.script_data_bytes (", context.limits().data_bytes, ")"});
}

void check_room_for(lua_State* lua, std::int64_t growth) {
  Context& context = Context::of(lua);
  if (!has_room_for(context, growth)) raise(lua, past_data_limit(context));
}

}  // namespace sidestep::script::lua
