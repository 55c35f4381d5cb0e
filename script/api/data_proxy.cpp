#include "script/api/data_proxy.hpp"

#include <algorithm>

#include "script/api/saved_data.hpp"
#include "script/api/values.hpp"
#include "script/sandbox/frozen.hpp"
#include "script/sandbox/library.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfOpening = 8;
/// New keys are spared this, so that one handler can fill the data. Its limit bounds those.
constexpr int kCostOfReplacing = 3;
constexpr int kCostOfOrderingThing = 8;
/// Once a table is in two places they share its memory, so each change must copy a part.
constexpr std::int64_t kCostOfSecondPlace = 16;
/// A string this long is copied into Lua once a tick, however often it is read.
constexpr std::size_t kLongTextBytes = 64;

// In a proxy: a table of those of its tables and long strings that Lua has, under their keys.
char cache_key;

/// Returns its index.
int push_cache(lua_State* lua, int proxy) {
  if (lua_rawgetp(lua, proxy, &cache_key) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, proxy, &cache_key);
  }
  return lua_gettop(lua);
}

/// Pushes something either way.
bool push_cached(lua_State* lua, int proxy, int key) {
  if (lua_rawgetp(lua, proxy, &cache_key) == LUA_TNIL) return false;
  lua_pushvalue(lua, key);
  lua_rawget(lua, -2);
  lua_remove(lua, -2);
  return lua_toboolean(lua, -1) != 0;
}

/// Leaves the value on top of the stack.
void put_in_cache(lua_State* lua, int proxy, int key) {
  const int cache = push_cache(lua, proxy);
  lua_pushvalue(lua, key);
  lua_pushvalue(lua, cache - 1);
  lua_rawset(lua, cache);
  lua_pop(lua, 1);
}

/// Nothing if data cannot have such a key.
std::optional<sim::Key> saved_key_at(lua_State* lua, int index) {
  const int type = lua_type(lua, index);
  if (type == LUA_TSTRING) return saved_text(text_at(lua, index));
  if (type == LUA_TUSERDATA && to_handle(lua, index, Class::kProperties) == nullptr) {
    return saved_thing(*static_cast<const Handle*>(lua_touserdata(lua, index)));
  }
  int is_whole = 0;
  const std::int64_t number = lua_tointegerx(lua, index, &is_whole);
  if (is_whole == 0) return std::nullopt;
  return number;
}

std::optional<sim::Key> charged_key_at(lua_State* lua, int index) {
  if (lua_type(lua, index) == LUA_TSTRING) {
    charge(lua, cost_of_bytes(lua_rawlen(lua, index)));
  }
  return saved_key_at(lua, index);
}

bool is_among_things(const sim::Table::Entry* entry) {
  const auto* text = entry != nullptr ? std::get_if<std::string>(&entry->key) : nullptr;
  return text != nullptr && *text > kBeforeSavedThings && *text < kAfterSavedThings;
}

std::optional<Handle> thing_in_key(lua_State* lua, const sim::Key& key) {
  const auto* text = std::get_if<std::string>(&key);
  return text != nullptr ? thing_in(world_of(lua).game(), *text) : std::nullopt;
}

/// `problem` follows the key's name if `is_of_key`.
[[noreturn]] void refuse_entry(lua_State* lua, int key, std::string_view problem,
                               bool is_of_key = false) {
  const std::string_view name = push_as_text(lua, key).substr(0, 100);
  raise(lua, {"cannot set '", name, "': ", is_of_key ? name : "", problem});
}

}  // namespace

DataProxy& DataProxy::push(lua_State* lua, sim::Table table) {
  charge(lua, kCostOfOpening);
  auto made = std::make_unique<DataProxy>(std::move(table));
  DataProxy& proxy = *made;
  lua_createtable(lua, 0, 1);
  make_proxy(lua, -1, std::move(made));
  return proxy;
}

// Reading it has paid for this. A charge here could stop it halfway, at a place that hashes decide.
DataProxy* DataProxy::adopt(lua_State* lua, int table, const sim::Table& saved) {
  if (DataProxy* known = at(lua, table)) return known;
  if (is_read_only(lua, table)) return nullptr;
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  auto made = std::make_unique<DataProxy>(saved);
  DataProxy& proxy = *made;
  std::vector<std::pair<DataProxy*, sim::Key>> inner;
  lua_pushnil(lua);
  const int cache = lua_gettop(lua);
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_settop(lua, cache + 1)) {
    if (lua_istable(lua, cache + 2)) {
      sim::Key key = *saved_key_at(lua, cache + 1);
      if (DataProxy* child = adopt(lua, cache + 2, *saved.get(sim::view_of(key)).table())) {
        if (inner.empty()) {
          lua_newtable(lua);
          lua_replace(lua, cache);
        }
        inner.emplace_back(child, std::move(key));
        lua_pushvalue(lua, cache + 1);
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

DataProxy::Reach DataProxy::reach(Context& context) const {
  const std::int64_t others = std::ssize(places_) + std::ssize(owners_) - 1;
  context.charge(1 + kCostOfSecondPlace * std::max<std::int64_t>(others, 0));
  Reach found{.level = 1};
  for (const sim::EntityId owner : owners_) {
    if (!owner || context.world.find(owner) != nullptr) ++found.owners;
  }
  found.copies = found.owners;
  for (const auto& [holder, key] : places_) {
    if (const auto* text = std::get_if<std::string>(&key)) {
      context.charge(cost_of_bytes(text->size()));
    }
    const Reach outer = holder->reach(context);
    found.copies += outer.copies;
    found.level = std::max(found.level, outer.level + 1);
  }
  return found;
}

bool DataProxy::is_within(std::span<const DataProxy* const> tables) const {
  return std::ranges::binary_search(tables, this) ||
         std::ranges::any_of(places_, [&](auto& place) { return place.first->is_within(tables); });
}

void DataProxy::change(sim::World& world, Callback<sim::Table&> edit) {
  bool edited = false;
  // The first place is edited where it lies. Were our own copy still there, it could not be.
  const auto update = [&](sim::Table& placed) {
    if (std::exchange(edited, true)) {
      placed = table_;
      return;
    }
    table_ = {};
    edit(placed);
    table_ = placed;
  };
  for (const sim::EntityId owner : owners_) {
    if (sim::Table* data = data_to_edit(world, owner)) update(*data);
  }
  for (const auto& place : places_) {
    place.first->change(world, [&](sim::Table& holder) {
      holder.edit(sim::view_of(place.second), [&](sim::Value& value) { update(*value.table()); });
    });
  }
  if (!edited) edit(table_);
}

void DataProxy::push_entry(lua_State* lua, int proxy, int key) {
  if (push_cached(lua, proxy, key)) return;
  lua_pop(lua, 1);
  std::optional<sim::Key> name = charged_key_at(lua, key);
  if (!name) return lua_pushnil(lua);
  const sim::Value& value = table_.get(sim::view_of(*name));
  if (value.table() != nullptr) {
    DataProxy& child = push(lua, *value.table());
    put_in_cache(lua, proxy, key);
    child.enter(*this, std::move(*name));
    return;
  }
  push_value(lua, value, Form::kSaved);
  if (value.string() != nullptr && value.string()->size() >= kLongTextBytes) {
    put_in_cache(lua, proxy, key);
  }
}

void DataProxy::check_changeable(lua_State* lua, int key) const {
  if (Context::of(lua).questions > 0) refuse_entry(lua, key, "a question may only read");
}

/// Raises an error unless the value may go under that key.
sim::Value DataProxy::read_entry(lua_State* lua, int key, sim::KeyView name, int value) {
  Context& context = Context::of(lua);
  const Reach spread = reach(context);
  ValueCopy copy = copy_value(lua, value, Form::kSaved, sim::kMaxValueDepth, spread.level);
  if (copy.is_too_large) refuse_entry(lua, key, past_data_limit(context));
  if (!copy.problem.empty()) refuse_entry(lua, key, copy.problem, true);
  if (!copy.proxies.empty() && is_within(copy.proxies)) {
    refuse_entry(lua, key, " holds itself", true);
  }

  const auto weight_of = [&](const sim::Value& held) {
    return static_cast<std::int64_t>(sim::Table::weight_of(name, held));
  };
  // The whole of an entity's or the room's data counts for nothing while it is empty.
  const std::int64_t own = table_.empty() && !copy.value.is_nil()
                               ? spread.owners * static_cast<std::int64_t>(table_.weight())
                               : 0;
  const std::int64_t most = weight_of(copy.value) * spread.copies + own;
  if (!has_room_for(context, most) &&
      !has_room_for(context, most - weight_of(table_.get(name)) * spread.copies)) {
    refuse_entry(lua, key, past_data_limit(context));
  }
  return std::move(copy.value);
}

void DataProxy::set_entry(lua_State* lua, int proxy, int key, int value) {
  check_changeable(lua, key);
  const std::optional<sim::Key> name = charged_key_at(lua, key);
  if (!name && lua_isnil(lua, value) && !lua_isnil(lua, key)) return;
  if (!name) refuse_entry(lua, key, "a key in data must be a whole number, a string or a thing");
  sim::Value saved = read_entry(lua, key, sim::view_of(*name), value);

  // All that may raise an error comes before the world or any place is changed.
  DataProxy* child = saved.table() != nullptr ? adopt(lua, value, *saved.table()) : nullptr;
  const bool was_cached = push_cached(lua, proxy, key);
  DataProxy* old_child = at(lua, -1);
  lua_pop(lua, 1);
  if (child != nullptr || was_cached) {
    child != nullptr ? lua_pushvalue(lua, value) : lua_pushnil(lua);
    put_in_cache(lua, proxy, key);
    lua_pop(lua, 1);
  }

  if (old_child != nullptr) old_child->leave(*this, *name);
  if (child != nullptr) child->enter(*this, *name);
  const std::size_t size = table_.size();
  change(Context::of(lua).world,
         [&](sim::Table& table) { table.set(sim::view_of(*name), std::move(saved)); });
  if (table_.size() != size) note_key(lua, *name, table_.size() > size);
  if (table_.size() <= size) charge(lua, kCostOfReplacing);
}

void DataProxy::note_key(lua_State* lua, const sim::Key& name, bool is_present) {
  if (is_present && loops_ > 0) added_[name] = loops_;
  const std::optional<Handle> thing = things_ ? thing_in_key(lua, name) : std::nullopt;
  if (thing && is_present) things_->insert(*thing);
  if (thing && !is_present) things_->erase(*thing);
}

void DataProxy::reorder(lua_State* lua, int proxy, lua_Integer first,
                        std::span<const std::int64_t> sources) {
  Context& context = Context::of(lua);
  lua_pushinteger(lua, first);
  check_changeable(lua, lua_gettop(lua));
  static_cast<void>(reach(context));

  // What is cached moves too. Each slot that it needs is made first, since that may fail.
  const int cache = push_cache(lua, proxy);
  lua_newtable(lua);
  const int moving = cache + 1;
  std::vector<std::pair<std::int64_t, std::int64_t>> moves;
  for (std::int64_t to = first; to < first + std::ssize(sources); ++to, lua_settop(lua, moving)) {
    lua_rawgeti(lua, cache, sources[to - first]);
    if (lua_toboolean(lua, -1) == 0) continue;
    moves.emplace_back(sources[to - first], to);
    lua_rawseti(lua, moving, std::ssize(moves));
    if (lua_rawgeti(lua, cache, to) != LUA_TNIL) continue;
    lua_pushboolean(lua, 0);
    lua_rawseti(lua, cache, to);
  }
  context.charge(std::ssize(moves));
  for (const auto& [from, to] : moves) {
    lua_rawgeti(lua, cache, from);
    if (DataProxy* child = at(lua, -1)) child->leave(*this, from);
    lua_pushboolean(lua, 0);
    lua_rawseti(lua, cache, from);
    lua_pop(lua, 1);
  }
  lua_Integer place = 0;
  for (const auto& [from, to] : moves) {
    lua_rawgeti(lua, moving, ++place);
    if (DataProxy* child = at(lua, -1)) child->enter(*this, to);
    lua_rawseti(lua, cache, to);
  }
  lua_pop(lua, 3);
  change(context.world, [&](sim::Table& table) { table.reorder(first, sources); });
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
  std::optional<sim::Key> name = saved_key_at(lua, key);
  if (!name && !lua_isnil(lua, key)) raise(lua, "invalid key to 'next'");
  for (;;) {
    name = key_after(lua, name);
    if (!name) return lua_pushnil(lua);
    const auto* text = std::get_if<std::string>(&*name);
    charge(lua, 4 + (text != nullptr ? cost_of_bytes(text->size()) : 0));
    const auto added = added_.find(*name);
    if (loop == 0 || added == added_.end() || added->second < loop) {
      return push_key(lua, *name, Form::kSaved);
    }
  }
}

}  // namespace sidestep::script::lua
