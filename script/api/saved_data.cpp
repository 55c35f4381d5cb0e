#include "script/api/saved_data.hpp"

#include "script/api/data_proxy.hpp"
#include "script/api/values.hpp"
#include "script/players.hpp"
#include "script/shared_state.hpp"

namespace sidestep::script::lua {
namespace {

/// Pushes the table that has the proxies of such roots, and returns this one's key in it.
lua_Integer push_open_roots(lua_State* lua, Root root) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX,
              Context::of(lua).root_proxies[static_cast<std::size_t>(root.kind)]);
  return root.entity ? key_of(root.entity) : root.team;
}

/// Makes the proxy on top of the stack the root's, and leaves it there.
void give_to_root(lua_State* lua, Root root) {
  const lua_Integer key = push_open_roots(lua, root);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL) Context::of(lua).open_roots.push_back(root);
  DataProxy* old = DataProxy::at(lua, -1);
  if (old != nullptr) old->catch_up(lua);
  lua_copy(lua, -3, -1);
  lua_rawseti(lua, -2, key);
  lua_pop(lua, 1);
  if (old != nullptr) old->leave(root);
  DataProxy::at(lua, -1)->enter(root);
}

sim::Table save_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) raise(lua, "save must be a table");
  ValueCopy copy = copy_lasting_value(lua, index, kMaxSharedDepth + 1);
  if (copy.is_too_large) raise(lua, past_state_limit(Context::of(lua), Root::Kind::kSave));
  if (!copy.problem.empty()) raise(lua, {"save", copy.problem});
  return std::move(*copy.value.table());
}

sim::Table root_table_at(lua_State* lua, int index, Root root) {
  if (root.kind == Root::Kind::kSave) return save_at(lua, index);
  if (root.kind == Root::Kind::kData) return table_at(lua, index, Form::kSaved, "data");
  if (root.is_entity_properties()) return entity_properties_at(lua, index);
  return table_at(lua, index, Form::kPublic, name_of(root.kind), kMaxSharedDepth + 1);
}

void check_replacement(lua_State* lua, Root root, const sim::Table& table) {
  const Context& context = Context::of(lua);
  const sim::Table& old = table_in(context, root);
  std::int64_t growth =
      static_cast<std::int64_t>(table.weight()) - static_cast<std::int64_t>(old.weight());
  const std::int64_t shared_growth =
      size_against_limit(root.kind, table) - size_against_limit(root.kind, old);
  if (root.form() == Form::kPublic && !may_grow(context, root.kind, old, shared_growth)) {
    raise(lua, past_state_limit(context, root.kind));
  }
  if (root.kind == Root::Kind::kSave) return;
  if (old.empty() && !table.is_blank()) growth += weight_of_keeping(context, root);
  check_room_for(lua, growth);
}

}  // namespace

void push_root(lua_State* lua, Root root) {
  const lua_Integer key = push_open_roots(lua, root);
  if (lua_rawgeti(lua, -1, key) != LUA_TNIL) return;
  DataProxy::push(lua, table_in(Context::of(lua), root), root.form());
  give_to_root(lua, root);
}

void replace_root(lua_State* lua, Root root, int table) {
  world_to_change(lua);
  const DataProxy* known = DataProxy::at(lua, table);
  if (known != nullptr && known->is_whole_of(root)) return;
  sim::Table stored = root_table_at(lua, table, root);
  check_replacement(lua, root, stored);
  if (!root.is_entity_properties() &&
      DataProxy::adopt(lua, table, stored, root.form()) != nullptr) {
    lua_pushvalue(lua, table);
  } else {
    DataProxy::push(lua, stored, root.form());
  }
  give_to_root(lua, root);
  edit_table_in(Context::of(lua), root, [&](sim::Table& placed) { placed = std::move(stored); });
}

sim::Table entity_properties_at(lua_State* lua, int index) {
  sim::Table table = table_at(lua, index, Form::kPublic, "properties", kMaxSharedDepth + 1);
  // Numbers come first.
  if (!table.empty() && std::holds_alternative<std::int64_t>(table.begin()->key)) {
    raise(lua, DataProxy::kPropertyNeedsName);
  }
  return table;
}

void push_saved_copy(lua_State* lua, const sim::Value& value) {
  if (value.table() == nullptr) return push_value(lua, value, Form::kSaved);
  DataProxy::push(lua, *value.table(), Form::kSaved);
}

void refresh_stale_roots(lua_State* lua) {
  Context& context = Context::of(lua);
  for (std::set<Root>& stale = context.stale_roots; !stale.empty(); stale.erase(stale.begin())) {
    const Root root = *stale.begin();
    const lua_Integer key = push_open_roots(lua, root);
    lua_rawgeti(lua, -1, key);
    DataProxy* proxy = DataProxy::at(lua, -1);
    if (proxy != nullptr && !proxy->follow(lua, lua_gettop(lua), table_in(context, root))) {
      proxy->leave(root);
      lua_pushnil(lua);
      lua_rawseti(lua, -3, key);
    }
    lua_pop(lua, 2);
  }
}

void close_data(lua_State* lua) {
  Context& context = Context::of(lua);
  for (const Root root : context.open_roots) {
    const lua_Integer key = push_open_roots(lua, root);
    lua_pushnil(lua);
    lua_rawseti(lua, -2, key);
    lua_pop(lua, 1);
  }
  context.open_roots.clear();
  context.stale_roots.clear();
  context.team_names.clear();
  context.team_places.clear();
  context.proxy_targets().clear();
}

}  // namespace sidestep::script::lua
