#include "script/api/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "script/api/data_proxy.hpp"
#include "script/runtime/portable_math.hpp"
#include "script/sandbox/frozen.hpp"
#include "script/sandbox/lists.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::script::lua {
namespace {

constexpr std::string_view kThingMark = "\1";
constexpr std::int64_t kWeightOfSlot = 40;
constexpr std::int64_t kCostOfTable = 16;

/// PostgreSQL's JSON operators fail on one, and with them every query that reads such a row.
bool has_zero_byte(std::string_view text) { return text.find('\0') != std::string_view::npos; }

void push_string(lua_State* lua, const std::string& text, Form form) {
  if (form == Form::kPublic) return push(lua, text);
  const std::optional<Handle> thing = thing_in(world_of(lua).game(), text);
  thing ? push_handle(lua, *thing) : push(lua, text_in(text));
}

class ValueReader {
 public:
  ValueReader(lua_State* lua, Form form, int most_depth, int outer_depth)
      : lua_{lua}, form_{form}, most_depth_{most_depth}, outer_depth_{outer_depth} {}

  ValueCopy read_lasting(int index) {
    must_last_ = true;
    weight_left_ = std::max(weight_left_, Sandbox::of(lua_).limits().save_bytes);
    return read(index);
  }

  // The charge comes last: where in the walk a budget ran out would depend on hashes. So does how
  // much of what is too large was shared.
  ValueCopy read(int index) {
    const std::int64_t most = weight_left_;
    sim::Value value = read_value(lua_absindex(lua_, index));
    std::ranges::sort(proxies_);
    const std::int64_t copied =
        std::max<std::int64_t>(most - weight_left_ - weight_shared_ - kWeightOfSlot, 0);
    charge(lua_, is_too_large() ? cost_of_bytes(most)
                                : cost_of_bytes(copied) + kCostOfTable * tables_read_);
    return {std::move(value), is_too_large(), std::move(problem_), std::move(proxies_)};
  }

 private:
  [[nodiscard]] bool is_too_large() const { return weight_left_ < 0; }

  sim::Value read_value(int index) {
    weight_left_ -= kWeightOfSlot;
    switch (lua_type(lua_, index)) {
      case LUA_TNONE:
      case LUA_TNIL:
        return {};
      case LUA_TBOOLEAN:
        return lua_toboolean(lua_, index) != 0;
      case LUA_TNUMBER:
        if (lua_isinteger(lua_, index) != 0) return std::int64_t{lua_tointeger(lua_, index)};
        return read_real(lua_tonumber(lua_, index));
      case LUA_TSTRING:
        return read_text(text_at(lua_, index));
      case LUA_TTABLE:
        return read_table(index);
      case LUA_TUSERDATA:
        return read_handle(*static_cast<const Handle*>(lua_touserdata(lua_, index)));
      default:
        return leave_out("is a function");
    }
  }

  sim::Value read_real(double number) {
    if (must_last_ && !std::isfinite(number)) return leave_out("is not a finite number");
    return sim::Real::from(portable::canonical(number));
  }

  sim::Value read_text(std::string_view text) {
    weight_left_ -= std::ssize(text);
    if (is_too_large()) return {};
    if (form_ == Form::kSaved) return saved_text(text);
    if (!sim::is_utf8(text)) return leave_out("is not UTF-8");
    if (must_last_ && has_zero_byte(text)) return leave_out("has a zero byte");
    return std::string{text};
  }

  sim::Value read_handle(const Handle& handle) {
    const auto type = static_cast<Class>(handle[0]);
    if (type == Class::kTeam) return leave_out("is a team; use its name");
    if (form_ == Form::kSaved) return saved_thing(handle);
    if (type == Class::kEntity && must_last_) {
      return leave_out("is an entity, which means nothing outside this room");
    }
    if (type == Class::kEntity) return number_of(handle);
    if (type == Class::kSpectator) return leave_out("is a spectator; use its name");
    return leave_out("is a room or a part of the map");
  }

  void read_entry(const sim::Value& name, auto read_its_value,
                  std::vector<sim::Table::Entry>& entries) {
    if (name.integer() == nullptr && name.string() == nullptr) {
      leave_out(must_last_ ? "has a key that is no whole number, or UTF-8 without a zero byte"
                           : "has a key that is no string or whole number");
      return;
    }
    sim::Key key = name.integer() != nullptr ? sim::Key{*name.integer()} : *name.string();
    path_.push_back(&key);
    sim::Value value = read_its_value();
    path_.pop_back();
    entries.push_back({std::move(key), std::move(value)});
  }

  sim::Value read_table(int index) {
    luaL_checkstack(lua_, 8, nullptr);
    if (DataProxy* proxy = DataProxy::at(lua_, index)) return read_proxy(*proxy, index);
    if (!admits_depth(1)) return {};
    push_contents(lua_, index);
    const int contents = lua_gettop(lua_);
    const void* identity = lua_topointer(lua_, contents);
    if (std::ranges::find(tables_, identity) != tables_.end()) {
      lua_pop(lua_, 1);
      return leave_out("holds itself");
    }
    tables_.push_back(identity);
    ++tables_read_;
    std::vector<sim::Table::Entry> entries;
    for (lua_pushnil(lua_); !is_too_large() && lua_next(lua_, contents) != 0; lua_pop(lua_, 1)) {
      if (lua_istable(lua_, -2)) weight_left_ -= kWeightOfSlot;
      const sim::Value name = lua_istable(lua_, -2) ? sim::Value{} : read_value(contents + 1);
      read_entry(name, [&] { return read_value(contents + 2); }, entries);
    }
    tables_.pop_back();
    lua_settop(lua_, contents - 1);
    return table_of(std::move(entries), is_marked_as_list(lua_, index));
  }

  sim::Value read_proxy(DataProxy& proxy, int index) {
    proxy.catch_up(lua_);
    const sim::Table& table = proxy.table();
    if (!admits_depth(table.depth())) return {};
    proxies_.push_back(&proxy);
    if (must_last_ || (form_ == Form::kPublic && proxy.form() == Form::kSaved)) {
      return read_stored(table, proxy.form());
    }
    const std::int64_t weight = static_cast<std::int64_t>(table.weight()) - kWeightOfSlot;
    weight_left_ -= weight;
    if (form_ != proxy.form()) return is_too_large() ? sim::Value{} : proxy.to_saved(lua_, index);
    weight_shared_ += weight;
    return table;
  }

  /// To the public form, checking each part.
  sim::Value read_stored(const sim::Value& stored, Form form) {
    if (const std::string* text = stored.string()) {
      if (form == Form::kPublic) return read_text(*text);
      const std::optional<Handle> thing = thing_in(world_of(lua_).game(), *text);
      return thing ? read_handle(*thing) : read_text(text_in(*text));
    }
    if (const sim::Real* real = stored.real()) return read_real(real->number());
    if (stored.table() == nullptr) return stored;
    std::vector<sim::Table::Entry> entries;
    for (const sim::Table::Entry& entry : *stored.table()) {
      weight_left_ -= 2 * kWeightOfSlot;
      if (is_too_large()) break;
      const auto key = std::visit([](const auto& held) { return sim::Value{held}; }, entry.key);
      read_entry(read_stored(key, form), [&] { return read_stored(entry.value, form); }, entries);
    }
    return table_of(std::move(entries), stored.table()->is_marked_as_list());
  }

  sim::Value table_of(std::vector<sim::Table::Entry> entries, bool is_list) {
    // Entries are slow to move.
    std::vector<sim::Table::Entry*> sorted(entries.size());
    std::iota(sorted.begin(), sorted.end(), entries.data());
    std::ranges::sort(sorted, {}, &sim::Table::Entry::key);
    if (std::ranges::adjacent_find(sorted, {}, &sim::Table::Entry::key) != sorted.end()) {
      return leave_out("has both an entity and its id as keys");
    }
    sim::Table table;
    if (is_list) table.mark_as_list();
    for (sim::Table::Entry* entry : sorted) {
      table.set(sim::view_of(entry->key), std::move(entry->value));
    }
    return table;
  }

  bool admits_depth(int depth) {
    if (outer_depth_ + std::ssize(tables_) + depth <= most_depth_) return true;
    leave_out(concat({"is nested more than ", most_depth_, " deep"}));
    return false;
  }

  // Of several problems it keeps the least, since they are met in the order of hashes.
  sim::Value leave_out(std::string_view why) {
    std::string problem;
    for (const sim::Key* key : path_) {
      const auto* name = std::get_if<std::string>(key);
      problem += name == nullptr           ? concat({"[", std::get<std::int64_t>(*key), "]"})
                 : text_in(*name) != *name ? "[...]"
                                           : concat({".", name->substr(0, 40)});
    }
    problem += concat({" ", why});
    if (problem_.empty() || problem < problem_) problem_ = std::move(problem);
    return {};
  }

  lua_State* lua_;
  Form form_;
  int most_depth_;
  int outer_depth_;
  bool must_last_ = false;
  std::int64_t weight_left_ = Sandbox::of(lua_).limits().data_bytes;
  std::int64_t weight_shared_ = 0;  ///< Of what it has read, this much was not copied.
  std::int64_t tables_read_ = 0;
  std::vector<const void*> tables_;    ///< Those that are being read, outermost first.
  std::vector<const sim::Key*> path_;  ///< The keys that lead to the value that is being read.
  std::vector<const DataProxy*> proxies_;
  std::string problem_;
};

}  // namespace

std::string saved_thing(const Handle& handle) {
  return concat({kThingMark, handle[0], " ", handle[1], " ", handle[2], " ", handle[3]});
}

std::optional<Handle> thing_in(const sim::Game& game, std::string_view saved) {
  if (!saved.starts_with(kThingMark)) return std::nullopt;
  Handle handle{};
  const char* separator = saved.data();
  const char* end = saved.data() + saved.size();
  for (std::int64_t& part : handle) {
    if (separator == end) return std::nullopt;
    const auto [next, error] = std::from_chars(separator + 1, end, part);
    if (error != std::errc{}) return std::nullopt;
    separator = next;
  }
  if (!is_possible(game, handle)) return std::nullopt;
  return handle;
}

std::string saved_text(std::string_view text) {
  return text.starts_with(kThingMark) ? concat({kThingMark, text}) : std::string{text};
}

std::string_view text_in(std::string_view saved) {
  return saved.substr(saved.starts_with(kThingMark) ? 1 : 0);
}

sim::Key saved_key(const sim::Key& key) {
  const auto* text = std::get_if<std::string>(&key);
  return text != nullptr ? sim::Key{saved_text(*text)} : key;
}

sim::Value saved_value(const sim::Value& value) {
  if (value.string() != nullptr) return saved_text(*value.string());
  if (value.table() == nullptr) return value;
  sim::Table saved;
  if (value.table()->is_marked_as_list()) saved.mark_as_list();
  for (const auto& [key, inner] : *value.table()) {
    saved.set(sim::view_of(saved_key(key)), saved_value(inner));
  }
  return saved;
}

sim::KeyView public_key(const sim::Game& game, const sim::Key& saved) {
  const auto* text = std::get_if<std::string>(&saved);
  if (text == nullptr) return sim::view_of(saved);
  const std::optional<Handle> entity = thing_in(game, *text);
  return entity ? sim::KeyView{number_of(*entity)} : text_in(*text);
}

std::optional<sim::Key> key_at(lua_State* lua, int index, Form form) {
  const int type = lua_type(lua, index);
  if (type == LUA_TSTRING) {
    const std::string_view text = text_at(lua, index);
    return form == Form::kSaved ? saved_text(text) : std::string{text};
  }
  if (type == LUA_TUSERDATA) {
    const Handle& handle = *static_cast<const Handle*>(lua_touserdata(lua, index));
    const auto sort = static_cast<Class>(handle[0]);
    if (form == Form::kSaved && sort != Class::kTeam) return saved_thing(handle);
    if (sort == Class::kEntity) return number_of(handle);
  }
  int is_whole = 0;
  const std::int64_t number = lua_tointegerx(lua, index, &is_whole);
  if (is_whole == 0) return std::nullopt;
  return number;
}

void push_value(lua_State* lua, const sim::Value& value, Form form) {
  switch (value.type()) {
    case sim::Value::Type::kNil:
      return lua_pushnil(lua);
    case sim::Value::Type::kBool:
      return lua_pushboolean(lua, *value.boolean() ? 1 : 0);
    case sim::Value::Type::kInteger:
      return lua_pushinteger(lua, *value.integer());
    case sim::Value::Type::kReal:
      return lua_pushnumber(lua, value.real()->number());
    case sim::Value::Type::kString:
      return push_string(lua, *value.string(), form);
    case sim::Value::Type::kTable:
      return push_table(lua, *value.table(), form);
  }
}

void push_table(lua_State* lua, const sim::Table& table, Form form) {
  charge(lua, 4 + 2 * std::ssize(table));
  luaL_checkstack(lua, 8, nullptr);
  const auto length = static_cast<int>(table.length());
  lua_createtable(lua, length, static_cast<int>(table.size()) - length);
  if (table.is_marked_as_list()) mark_as_list(lua, -1);
  for (const auto& [key, value] : table) {
    push_key(lua, key, form);
    push_value(lua, value, form);
    lua_rawset(lua, -3);
  }
}

void push_key(lua_State* lua, const sim::Key& key, Form form) {
  const auto* name = std::get_if<std::string>(&key);
  name != nullptr ? push_string(lua, *name, form)
                  : lua_pushinteger(lua, std::get<std::int64_t>(key));
}

ValueCopy copy_value(lua_State* lua, int index, Form form, int most_depth, int outer_depth) {
  return ValueReader{lua, form, most_depth, outer_depth}.read(index);
}

ValueCopy copy_lasting_value(lua_State* lua, int index, int most_depth, int outer_depth) {
  return ValueReader{lua, Form::kPublic, most_depth, outer_depth}.read_lasting(index);
}

bool is_lasting_text(std::string_view text) { return sim::is_utf8(text) && !has_zero_byte(text); }

sim::Value value_at(lua_State* lua, int index, Form form, std::string_view name, int most_depth) {
  ValueCopy copy = copy_value(lua, index, form, most_depth);
  if (copy.is_too_large) {
    const std::int64_t most = Sandbox::of(lua).limits().data_bytes;
    raise(lua, {name, " is larger than limits.script_data_bytes (", most, ")"});
  }
  if (!copy.problem.empty()) raise(lua, {name, copy.problem});
  return std::move(copy.value);
}

}  // namespace sidestep::script::lua
