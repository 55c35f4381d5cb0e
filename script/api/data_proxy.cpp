#include "script/api/data_proxy.hpp"

#include "script/api/saved_data.hpp"
#include "script/api/values.hpp"
#include "script/sandbox/frozen.hpp"

// Opening a proxy, and reading it. data_writes.cpp has the changes.

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfOpening = 8;
constexpr int kCostOfOrderingThing = 8;
/// A string this long is copied into Lua once a tick, however often it is read.
constexpr std::size_t kLongTextBytes = 64;

char cache_key;  // In a proxy: its cache.

/// In the public form, an entity and its id are one key.
void push_key_for_cache(lua_State* lua, int key, Form form) {
  const Handle* entity = form == Form::kPublic ? to_handle(lua, key, Class::kEntity) : nullptr;
  entity != nullptr ? lua_pushinteger(lua, number_of(*entity)) : lua_pushvalue(lua, key);
}

bool is_among_things(const sim::Table::Entry* entry) {
  const auto* text = entry != nullptr ? std::get_if<std::string>(&entry->key) : nullptr;
  return text != nullptr && *text > kBeforeSavedThings && *text < kAfterSavedThings;
}

std::optional<Handle> thing_in_key(lua_State* lua, const sim::Key& key) {
  const auto* text = std::get_if<std::string>(&key);
  return text != nullptr ? thing_in(world_of(lua).game(), *text) : std::nullopt;
}

}  // namespace

int DataProxy::push_cache(lua_State* lua, int proxy) {
  if (lua_rawgetp(lua, proxy, &cache_key) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, proxy, &cache_key);
  }
  return lua_gettop(lua);
}

bool DataProxy::push_cached(lua_State* lua, int proxy, int key) const {
  if (lua_rawgetp(lua, proxy, &cache_key) == LUA_TNIL) return false;
  push_key_for_cache(lua, key, form_);
  lua_rawget(lua, -2);
  lua_remove(lua, -2);
  return lua_toboolean(lua, -1) != 0;
}

void DataProxy::put_in_cache(lua_State* lua, int proxy, int key) const {
  const int cache = push_cache(lua, proxy);
  push_key_for_cache(lua, key, form_);
  lua_pushvalue(lua, cache - 1);
  lua_rawset(lua, cache);
  lua_pop(lua, 1);
}

std::optional<sim::Key> DataProxy::charged_key_at(lua_State* lua, int index) const {
  if (lua_type(lua, index) == LUA_TSTRING) charge(lua, cost_of_bytes(lua_rawlen(lua, index)));
  return key_at(lua, index, form_);
}

DataProxy& DataProxy::push(lua_State* lua, sim::Table table, Form form) {
  charge(lua, kCostOfOpening);
  auto made = std::make_unique<DataProxy>(std::move(table), form);
  DataProxy& proxy = *made;
  lua_createtable(lua, 0, 1);
  make_proxy(lua, -1, std::move(made));
  return proxy;
}

// Reading it has paid for this. A charge here could stop it halfway, at a place that hashes decide.
DataProxy* DataProxy::adopt(lua_State* lua, int table, const sim::Table& copy, Form form) {
  if (DataProxy* known = at(lua, table)) {
    if (known->owner_) return nullptr;
    if (form == Form::kSaved) known->become_saved(lua, table, copy);
    return known;
  }
  if (is_read_only(lua, table)) return nullptr;
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  auto made = std::make_unique<DataProxy>(copy, form);
  DataProxy& proxy = *made;
  std::vector<std::pair<DataProxy*, sim::Key>> inner;
  lua_pushnil(lua);
  const int cache = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_settop(lua, cache + 1)) {
    if (lua_istable(lua, cache + 2)) {
      sim::Key key = *key_at(lua, cache + 1, form);
      if (DataProxy* child = adopt(lua, cache + 2, *copy.get(sim::view_of(key)).table(), form)) {
        if (inner.empty()) {
          lua_newtable(lua);
          lua_replace(lua, cache);
        }
        inner.emplace_back(child, std::move(key));
        push_key_for_cache(lua, cache + 1, form);
        lua_pushvalue(lua, cache + 2);
        lua_rawset(lua, cache);
      }
    }
    lua_pushvalue(lua, cache + 1);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  lua_rawsetp(lua, table, &cache_key);
  make_proxy(lua, table, std::move(made));
  for (auto& [child, key] : inner) child->enter(proxy, std::move(key));
  return &proxy;
}

DataProxy* DataProxy::adopt_child(lua_State* lua, int table, const sim::Table& copy) const {
  if (!owner_) return adopt(lua, table, copy, form_);
  DataProxy* known = at(lua, table);
  const bool is_own = known != nullptr && known->owner_ == owner_ && !known->is_entity_properties();
  return is_own ? known : nullptr;
}

// An open table within it may be in the saved form already, and have more than its mirror shows.
sim::Table DataProxy::to_saved(lua_State* lua, int proxy) const {
  if (form_ == Form::kSaved) return table_;
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const int top = lua_gettop(lua);
  sim::Table saved;
  if (table_.is_marked_as_list()) saved.mark_as_list();
  for (const auto& [key, value] : table_) {
    const DataProxy* child = nullptr;
    if (value.table() != nullptr) {
      push_key(lua, key, form_);
      if (push_cached(lua, proxy, top + 1)) child = at(lua, top + 2);
    }
    saved.set(sim::view_of(saved_key(key)),
              child != nullptr ? child->to_saved(lua, top + 2) : saved_value(value));
    lua_settop(lua, top);
  }
  return saved;
}

void DataProxy::become_saved(lua_State* lua, int proxy, const sim::Table& saved) {
  if (form_ == Form::kSaved) return;
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  std::vector<std::pair<DataProxy*, sim::Key>> inner;
  const int cache = push_cache(lua, proxy);
  for (lua_pushnil(lua); lua_next(lua, cache) != 0; lua_settop(lua, cache + 1)) {
    DataProxy* child = at(lua, cache + 2);
    if (child == nullptr) continue;
    inner.emplace_back(child, *key_at(lua, cache + 1, form_));
    const sim::Key name = saved_key(inner.back().second);
    child->become_saved(lua, cache + 2, *saved.get(sim::view_of(name)).table());
  }
  lua_pop(lua, 1);

  // One key in the saved form may be another's in the public form, so all leave before any enters.
  for (const auto& [child, key] : inner) child->leave(*this, key);
  for (const auto& [child, key] : inner) child->enter(*this, saved_key(key));
  for (const auto& [key, loops] : std::exchange(added_, {})) added_[saved_key(key)] = loops;
  table_ = saved;
  form_ = Form::kSaved;
}

void DataProxy::enter(Root root) {
  roots_.insert(root);
  if (root.is_entity_properties()) owner_ = root.entity;
}

bool DataProxy::is_behind(const sim::World& world) const {
  return world.find(owner_) != nullptr && world.properties(owner_).hash() != table_.hash();
}

void DataProxy::take_changes(lua_State* lua) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const int top = lua_gettop(lua);
  push_root(lua, {Root::Kind::kProperties, owner_});
  follow(lua, lua_gettop(lua), world_of(lua).properties(owner_));
  lua_settop(lua, top);
}

// It is not charged for, since when it happens may depend on the order of hashes.
bool DataProxy::follow(lua_State* lua, int proxy, const sim::Table& current) {
  if (form_ != Form::kPublic || places_.size() + roots_.size() != 1) return false;
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const int key = lua_gettop(lua) + 1;
  table_.for_each_difference(
      current, [&](const sim::Key& name, const auto&, const sim::Value& now) {
        push_key(lua, name, form_);
        DataProxy* child = push_cached(lua, proxy, key) ? at(lua, key + 1) : nullptr;
        const bool stays =
            child != nullptr && now.table() != nullptr && child->follow(lua, key + 1, *now.table());
        if (!stays && lua_toboolean(lua, key + 1) != 0) {
          if (child != nullptr) child->leave(*this, name);
          lua_pushnil(lua);
          put_in_cache(lua, proxy, key);
        }
        lua_settop(lua, key - 1);
      });
  table_ = current;
  return true;
}

void DataProxy::catch_up_holders(lua_State* lua) {
  std::vector<DataProxy*> behind;
  for (const auto& [holder, key] : places_) {
    if (holder->is_entity_properties() && holder->is_behind(world_of(lua)))
      behind.push_back(holder);
  }
  for (DataProxy* holder : behind) holder->catch_up(lua);
}

void DataProxy::push_entry(lua_State* lua, int proxy, int key) {
  catch_up(lua);
  if (push_cached(lua, proxy, key)) return;
  lua_pop(lua, 1);
  std::optional<sim::Key> name = charged_key_at(lua, key);
  if (!name) return lua_pushnil(lua);
  const sim::Value& value = table_.get(sim::view_of(*name));
  if (value.table() != nullptr) {
    DataProxy& child = push(lua, *value.table(), form_);
    child.owner_ = owner_;
    put_in_cache(lua, proxy, key);
    child.enter(*this, std::move(*name));
    return;
  }
  push_value(lua, value, form_);
  if (value.string() != nullptr && value.string()->size() >= kLongTextBytes) {
    put_in_cache(lua, proxy, key);
  }
}

void DataProxy::note_key(lua_State* lua, const sim::Key& name, bool is_present) {
  if (is_present && loops_ > 0) added_[name] = loops_;
  const std::optional<Handle> thing = things_ ? thing_in_key(lua, name) : std::nullopt;
  if (thing && is_present) things_->insert(*thing);
  if (thing && !is_present) things_->erase(*thing);
}

const std::set<Handle>& DataProxy::things(lua_State* lua) {
  if (things_) return *things_;
  std::set<Handle> found;
  for (const sim::Table::Entry* entry = table_.after(kBeforeSavedThings); is_among_things(entry);
       entry = table_.after(sim::view_of(entry->key))) {
    charge(lua, kCostOfOrderingThing);
    if (const std::optional<Handle> thing = thing_in_key(lua, entry->key)) found.insert(*thing);
  }
  return things_.emplace(std::move(found));
}

std::optional<sim::Key> DataProxy::key_after(lua_State* lua, const std::optional<sim::Key>& after) {
  if (table_.empty()) return std::nullopt;
  if (form_ == Form::kPublic) {
    const sim::Table::Entry* entry = after ? table_.after(sim::view_of(*after)) : &*table_.begin();
    return entry != nullptr ? std::optional{entry->key} : std::nullopt;
  }
  const std::optional<Handle> thing = after ? thing_in_key(lua, *after) : std::nullopt;
  if (!thing) {
    const sim::Table::Entry* entry = after ? table_.after(sim::view_of(*after)) : &*table_.begin();
    if (is_among_things(entry)) entry = table_.after(kAfterSavedThings);
    if (entry != nullptr) return entry->key;
  }
  const std::set<Handle>& all = things(lua);
  const auto next = thing ? all.upper_bound(*thing) : all.begin();
  if (next == all.end()) return std::nullopt;
  return saved_thing(*next);
}

void DataProxy::push_next_key(lua_State* lua, int key, lua_Integer loop) {
  catch_up(lua);
  std::optional<sim::Key> name = key_at(lua, key, form_);
  if (!name && !lua_isnil(lua, key)) raise(lua, "invalid key to 'next'");
  for (;;) {
    name = key_after(lua, name);
    if (!name) return lua_pushnil(lua);
    const auto* text = std::get_if<std::string>(&*name);
    charge(lua, 4 + (text != nullptr ? cost_of_bytes(text->size()) : 0));
    const auto added = added_.find(*name);
    if (loop == 0 || added == added_.end() || added->second < loop) {
      return push_key(lua, *name, form_);
    }
  }
}

}  // namespace sidestep::script::lua
