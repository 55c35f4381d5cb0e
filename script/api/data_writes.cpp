#include <algorithm>

#include "script/api/data_proxy.hpp"
#include "script/api/storage.hpp"
#include "script/api/values.hpp"
#include "script/sandbox/library.hpp"
#include "script/shared_state.hpp"
#include "sim/core/utf8.hpp"

// Changing a `DataProxy`, and the world with it.

namespace sidestep::script::lua {
namespace {

/// New keys are spared this, so that one handler can fill the data. Its limit bounds those.
constexpr int kCostOfReplacing = 3;
/// Once a table is in two places they share its memory, so each change must copy a part.
constexpr std::int64_t kCostOfSecondPlace = 16;

constexpr std::string_view kPublicKeyRule =
    "a key that clients see must be a whole number, a UTF-8 string or an entity";

constexpr std::string_view kSaveKeyRule =
    "a key in a save must be a whole number, or UTF-8 text without a zero byte";

/// `problem` follows the key's name if `is_of_key`.
[[noreturn]] void refuse_entry(lua_State* lua, int key, std::string_view problem,
                               bool is_of_key = false) {
  const std::string_view name = push_as_text(lua, key).substr(0, 100);
  raise(lua, {"cannot set '", name, "': ", is_of_key ? name : "", problem});
}

[[noreturn]] void refuse_key(lua_State* lua, int key, Form form) {
  if (to_handle(lua, key, Class::kTeam) != nullptr) {
    refuse_entry(lua, key, "a team cannot be stored; use its name");
  }
  refuse_entry(lua, key,
               form == Form::kSaved ? "a key in data must be a whole number, a string or a thing"
                                    : kPublicKeyRule);
}

void check_save_key(lua_State* lua, int key) {
  const bool may_be_kept = lua_type(lua, key) == LUA_TSTRING ? is_lasting_text(text_at(lua, key))
                                                             : lua_type(lua, key) == LUA_TNUMBER &&
                                                                   key_at(lua, key, Form::kPublic);
  if (!may_be_kept) refuse_entry(lua, key, kSaveKeyRule);
}

std::int64_t weight_of_entry(sim::KeyView key, const sim::Value& value) {
  return static_cast<std::int64_t>(sim::Table::weight_of(key, value));
}

/// A key of a table in the form `own`, as it is in that table or in a mirror of it.
sim::KeyView key_in_form(const Context& context, const sim::Key& key, Form own, Form form) {
  return own == form ? sim::view_of(key) : public_key(context.world.game(), key);
}

}  // namespace

DataProxy::Reach DataProxy::reach(lua_State* lua) {
  catch_up(lua);
  Reach found;
  add_reach(lua, 1, found);
  return found;
}

void DataProxy::add_reach(lua_State* lua, int level, Reach& found) {
  Context& context = Context::of(lua);
  catch_up_holders(lua);
  const std::int64_t others = std::ssize(places_) + std::ssize(roots_) - 1;
  context.charge(1 + kCostOfSecondPlace * std::max<std::int64_t>(others, 0));
  found.level = std::max(found.level, level);
  if (form_ == Form::kPublic) found.public_level = std::max(found.public_level, level);
  for (const Root root : roots_) {
    if (is_gone(context.world, root)) continue;
    if (table_.empty()) found.weight_of_keeping += weight_of_keeping(context, root);
    if (root.form() == Form::kSaved) {
      ++found.saved_copies;
      continue;
    }
    found.shared.push_back(root);
    if (root.kind == Root::Kind::kSave) found.is_in_save = true;
    found.public_level = std::max(found.public_level, level);
    if (form_ == Form::kSaved) ++found.mirrors;
  }
  for (const auto& [holder, key] : places_) {
    if (const auto* text = std::get_if<std::string>(&key)) {
      context.charge(cost_of_bytes(text->size()));
    }
    if (holder->form_ != form_) ++found.mirrors;
    holder->add_reach(lua, level + 1, found);
  }
}

bool DataProxy::is_within(std::span<const DataProxy* const> tables) const {
  return std::ranges::binary_search(tables, this) ||
         std::ranges::any_of(places_, [&](auto& place) { return place.first->is_within(tables); });
}

const sim::Table* DataProxy::public_table(const Context& context) const {
  if (form_ == Form::kPublic) return &table_;
  for (const Root root : roots_) {
    if (root.form() == Form::kPublic && !is_gone(context.world, root)) {
      return &table_in(context, root);
    }
  }
  for (const auto& [holder, key] : places_) {
    if (const sim::Table* outer = holder->public_table(context)) {
      return outer->get(key_in_form(context, key, holder->form_, Form::kPublic)).table();
    }
  }
  return nullptr;
}

void DataProxy::change(Context& context, Callback<sim::Table&, Form> edit) {
  bool edited = false;
  // The first place is edited where it lies. Were our own copy still there, it could not be.
  const auto update = [&](sim::Table& placed, Form form) {
    if (form != form_) return edit(placed, form);
    if (std::exchange(edited, true)) {
      placed = table_;
      return;
    }
    table_ = {};
    edit(placed, form);
    table_ = placed;
  };
  for (const Root root : roots_) {
    edit_table_in(context, root, [&](sim::Table& placed) { update(placed, root.form()); });
  }
  for (const auto& place : places_) {
    place.first->change(context, [&](sim::Table& holder, Form form) {
      holder.edit(key_in_form(context, place.second, place.first->form_, form),
                  [&](sim::Value& value) {
                    // It is there, unless the other script took it and `follow` was cut short.
                    if (value.table() != nullptr) update(*value.table(), form);
                  });
    });
  }
  if (!edited) edit(table_, form_);
}

void DataProxy::check_changeable(lua_State* lua, int key) const {
  if (Context::of(lua).questions > 0) refuse_entry(lua, key, "a question may only read");
}

sim::Value DataProxy::read_value(lua_State* lua, int key, int value, Form form,
                                 const Reach& spread) const {
  const Context& context = Context::of(lua);
  ValueCopy copy;
  if (form == Form::kSaved) {
    copy = copy_value(lua, value, form, sim::kMaxValueDepth, spread.level);
  } else if (spread.is_in_save) {
    copy = copy_lasting_value(lua, value, kMaxSharedDepth, spread.public_level - 1);
    if (copy.is_too_large) refuse_entry(lua, key, past_state_limit(context, Root::Kind::kSave));
  } else {
    copy = copy_value(lua, value, form, kMaxSharedDepth, spread.public_level - 1);
  }
  if (copy.is_too_large) refuse_entry(lua, key, past_data_limit(context));
  if (!copy.problem.empty()) refuse_entry(lua, key, copy.problem, true);
  if (!copy.proxies.empty() && is_within(copy.proxies)) {
    refuse_entry(lua, key, " holds itself", true);
  }
  return std::move(copy.value);
}

void DataProxy::check_public_key(lua_State* lua, int key, const sim::Key& name) const {
  const bool is_text = lua_type(lua, key) == LUA_TSTRING;
  if (is_entity_properties() && !is_text) refuse_entry(lua, key, kPropertyNeedsName);
  if (is_text ? !sim::is_utf8(text_at(lua, key)) : !key_at(lua, key, Form::kPublic)) {
    refuse_key(lua, key, Form::kPublic);
  }
  if (form_ == Form::kPublic || !table_.get(sim::view_of(name)).is_nil()) return;
  const Context& context = Context::of(lua);
  if (!public_table(context)->get(public_key(context.world.game(), name)).is_nil()) {
    refuse_entry(lua, key,
                 "a table that clients see cannot have both an entity and its id as keys");
  }
}

std::int64_t DataProxy::check_shared_growth(lua_State* lua, int key, const Write& write,
                                            Reach& spread) const {
  const Context& context = Context::of(lua);
  const sim::KeyView name = key_in_form(context, write.name, form_, Form::kPublic);
  const sim::Value& value = form_ == Form::kPublic ? write.value : write.mirrored;
  const sim::Value& old = public_table(context)->get(name);
  const std::int64_t growth = weight_of_entry(name, value) - weight_of_entry(name, old);
  std::ranges::sort(spread.shared);
  for (const Root root : spread.shared) {
    const std::int64_t copies = std::ssize(std::ranges::equal_range(spread.shared, root));
    const std::int64_t each =
        size_against_limit(root.kind, name, value) - size_against_limit(root.kind, name, old);
    if (!may_grow(context, root.kind, table_in(context, root), each * copies)) {
      refuse_entry(lua, key, past_state_limit(context, root.kind));
    }
  }
  return growth * (std::ssize(spread.shared) -
                   std::ranges::count(spread.shared, Root::Kind::kSave, &Root::kind));
}

void DataProxy::check_growth(lua_State* lua, int key, const Write& write, Reach& spread) const {
  Context& context = Context::of(lua);
  const sim::KeyView name = sim::view_of(write.name);
  const std::int64_t most =
      weight_of_entry(name, write.value) * spread.saved_copies + spread.weight_of_keeping +
      (spread.shared.empty() ? 0 : check_shared_growth(lua, key, write, spread));
  if (!has_room_for(context, most) &&
      !has_room_for(context,
                    most - weight_of_entry(name, table_.get(name)) * spread.saved_copies)) {
    refuse_entry(lua, key, past_data_limit(context));
  }
}

void DataProxy::set_entry(lua_State* lua, int proxy, int key, int value) {
  Context& context = Context::of(lua);
  check_changeable(lua, key);
  const bool removes = lua_isnil(lua, value);
  std::optional<sim::Key> name = charged_key_at(lua, key);
  if (!name && removes && !lua_isnil(lua, key)) return;
  Reach spread = reach(lua);
  if (spread.is_in_save && !removes) check_save_key(lua, key);
  if (!name) refuse_key(lua, key, form_);
  // What goes into a save is read whole, which `save.bag = save.bag or {}` should not pay for.
  const DataProxy* known = spread.is_in_save ? at(lua, value) : nullptr;
  if (known != nullptr && known->places_.contains({this, *name})) return;
  Write write{std::move(*name), read_value(lua, key, value, form_, spread)};
  if (spread.public_level > 0) {
    // This spares the server a search for changes. It also keeps the removal of an entity that is
    // no key from taking its id out of a mirror.
    if (!lua_istable(lua, value) && write.value == table_.get(sim::view_of(write.name))) return;
    if (!removes) check_public_key(lua, key, write.name);
  }
  if (spread.mirrors > 0) {
    write.mirrored = read_value(lua, key, value, Form::kPublic, spread);
    // Mirrors share a table, but each has its own copy of text.
    const std::size_t weight = sim::Table::weight_of(
        sim::view_of(write.name), lua_istable(lua, value) ? sim::Value{true} : write.mirrored);
    charge(lua, spread.mirrors * cost_of_bytes(weight));
  }
  if (!removes) check_growth(lua, key, write, spread);

  // All that may raise an error comes before the world or any place is changed.
  const sim::Table* table = write.value.table();
  DataProxy* child = table != nullptr ? adopt_child(lua, value, *table) : nullptr;
  const bool was_cached = push_cached(lua, proxy, key);
  DataProxy* old_child = at(lua, -1);
  lua_pop(lua, 1);
  if (child != nullptr || was_cached) {
    child != nullptr ? lua_pushvalue(lua, value) : lua_pushnil(lua);
    put_in_cache(lua, proxy, key);
    lua_pop(lua, 1);
  }

  if (old_child != nullptr) old_child->leave(*this, write.name);
  if (child != nullptr) child->enter(*this, write.name);
  const std::size_t size = table_.size();
  change(context, [&](sim::Table& placed, Form form) {
    placed.set(key_in_form(context, write.name, form_, form),
               form == form_ ? std::move(write.value) : sim::Value{write.mirrored});
  });
  if (table_.size() != size) note_key(lua, write.name, table_.size() > size);
  if (table_.size() <= size) charge(lua, kCostOfReplacing);
}

void DataProxy::mark_as_list(lua_State* lua, int key) {
  if (table_.is_marked_as_list()) return;
  check_changeable(lua, key);
  check_room_for(lua, reach(lua).weight_of_keeping);
  change(Context::of(lua), [](sim::Table& placed, Form) { placed.mark_as_list(); });
}

void DataProxy::reorder(lua_State* lua, int proxy, lua_Integer first,
                        std::span<const std::int64_t> sources) {
  Context& context = Context::of(lua);
  lua_pushinteger(lua, first);
  check_changeable(lua, lua_gettop(lua));
  context.charge(reach(lua).mirrors * std::ssize(sources));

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
  change(context, [&](sim::Table& placed, Form) { placed.reorder(first, sources); });
}

}  // namespace sidestep::script::lua
