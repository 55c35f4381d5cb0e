#include "server/scripts/api/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cinttypes>

#include "config/files/unicode.hpp"
#include "server/scripts/api/classes.hpp"
#include "server/scripts/sandbox/frozen.hpp"

namespace sidestep::server::lua {
namespace {

// In saved data, a string that starts with this is a handle. A script's own string that starts with
// it has it doubled.
constexpr char kHandleMark = '\1';
constexpr std::int64_t kWeightOfSlot = 40;

void push_saved_text(lua_State* lua, const std::string& text) {
  Handle handle{};
  if (!text.starts_with(kHandleMark)) {
    push_text(lua, text);
  } else if (std::sscanf(text.c_str() + 1, "%" SCNd64 " %" SCNd64 " %" SCNd64 " %" SCNd64,
                         &handle[0], &handle[1], &handle[2], &handle[3]) == 4 &&
             is_possible(world_of(lua).game(), handle)) {
    push_handle(lua, handle);
  } else {
    push_text(lua, std::string_view{text}.substr(1));
  }
}

void push_string(lua_State* lua, const std::string& text, Form form) {
  form == Form::kSaved ? push_saved_text(lua, text) : push_text(lua, text);
}

}  // namespace

void push_value(lua_State* lua, const sim::Value& value, Form form) {
  switch (value.type()) {
    case sim::Value::Type::kNil:
      lua_pushnil(lua);
      break;
    case sim::Value::Type::kBool:
      lua_pushboolean(lua, *value.boolean() ? 1 : 0);
      break;
    case sim::Value::Type::kInteger:
      lua_pushinteger(lua, *value.integer());
      break;
    case sim::Value::Type::kReal:
      lua_pushnumber(lua, value.real()->number());
      break;
    case sim::Value::Type::kString:
      push_string(lua, *value.string(), form);
      break;
    case sim::Value::Type::kTable:
      push_table(lua, *value.table(), form);
      break;
  }
}

void push_table(lua_State* lua, const sim::Table& table, Form form) {
  Sandbox::of(lua).charge(4 + 2 * std::ssize(table));
  luaL_checkstack(lua, 8, nullptr);
  const auto length = static_cast<int>(table.length());
  lua_createtable(lua, length, static_cast<int>(table.size()) - length);
  for (const auto& [key, value] : table) {
    if (const auto* name = std::get_if<std::string>(&key)) {
      push_string(lua, *name, form);
    } else {
      lua_pushinteger(lua, std::get<std::int64_t>(key));
    }
    push_value(lua, value, form);
    lua_rawset(lua, -3);
  }
}

sim::Value ValueReader::read(int index) {
  problem_.clear();
  return read_value(lua_absindex(lua_, index));
}

sim::Value ValueReader::read_value(int index) {
  weight_left_ -= kWeightOfSlot;
  switch (lua_type(lua_, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
      return {};
    case LUA_TBOOLEAN:
      return lua_toboolean(lua_, index) != 0;
    case LUA_TNUMBER:
      if (lua_isinteger(lua_, index) != 0) return std::int64_t{lua_tointeger(lua_, index)};
      return sim::Real::from(lua_tonumber(lua_, index));
    case LUA_TSTRING:
      return read_text(index);
    case LUA_TTABLE:
      return read_table(index);
    case LUA_TUSERDATA:
      return read_handle(index);
    default:
      return leave_out("is a function");
  }
}

sim::Value ValueReader::read_text(int index) {
  const std::string_view text = text_at(lua_, index);
  weight_left_ -= std::ssize(text);
  if (form_ == Form::kPublic && config::to_valid_utf8(text) != text)
    return leave_out("is not UTF-8");
  const bool looks_marked = form_ == Form::kSaved && text.starts_with(kHandleMark);
  return looks_marked ? kHandleMark + std::string{text} : std::string{text};
}

sim::Value ValueReader::read_handle(int index) {
  const Handle& handle = *static_cast<const Handle*>(lua_touserdata(lua_, index));
  const auto type = static_cast<Class>(handle[0]);
  if (type == Class::kProperties) return leave_out("is an entity's properties; copy each field");
  if (form_ == Form::kSaved) {
    return fmt::format("{}{} {} {} {}", kHandleMark, handle[0], handle[1], handle[2], handle[3]);
  }
  if (type == Class::kEntity) return number_of(handle);
  return leave_out("is a room or a part of the map");
}

sim::Value ValueReader::read_table(int index) {
  if (std::ssize(tables_) == most_depth_ || lua_checkstack(lua_, 8) == 0) {
    return leave_out(fmt::format("is nested more than {} deep", most_depth_));
  }
  push_contents(lua_, index);
  const int contents = lua_gettop(lua_);
  const void* identity = lua_topointer(lua_, contents);
  if (std::ranges::find(tables_, identity) != tables_.end()) {
    lua_pop(lua_, 1);
    return leave_out("holds itself");
  }
  tables_.push_back(identity);
  std::vector<sim::Table::Entry> entries;
  for (lua_pushnil(lua_); weight_left_ >= 0 && lua_next(lua_, contents) != 0; lua_pop(lua_, 1)) {
    const sim::Value name = lua_istable(lua_, -2) ? sim::Value{} : read_value(contents + 1);
    if (name.integer() == nullptr && name.string() == nullptr) {
      leave_out("has a key that is no string or whole number");
      continue;
    }
    sim::Key key = name.integer() != nullptr ? sim::Key{*name.integer()} : *name.string();
    path_.push_back(&key);
    sim::Value value = read_value(contents + 2);
    path_.pop_back();
    entries.push_back({std::move(key), std::move(value)});
  }
  tables_.pop_back();
  lua_settop(lua_, contents - 1);

  std::ranges::sort(entries, {}, &sim::Table::Entry::key);
  const auto twin = std::ranges::adjacent_find(entries, {}, &sim::Table::Entry::key);
  if (twin != entries.end()) return leave_out("has both an entity and its id as keys");
  sim::Table table;
  for (auto& [key, value] : entries) table.set(sim::view_of(key), std::move(value));
  return table;
}

// Of several problems it keeps the least, since they are met in the order of hashes.
sim::Value ValueReader::leave_out(std::string_view why) {
  std::string problem;
  for (const sim::Key* key : path_) {
    const auto* name = std::get_if<std::string>(key);
    problem += name == nullptr                  ? fmt::format("[{}]", std::get<std::int64_t>(*key))
               : name->starts_with(kHandleMark) ? "[...]"
                                                : '.' + name->substr(0, 40);
  }
  problem += fmt::format(" {}", why);
  if (problem_.empty() || problem < problem_) problem_ = std::move(problem);
  return {};
}

sim::Value value_at(lua_State* lua, int index, Form form, std::string_view name, int most_depth) {
  Sandbox& sandbox = Sandbox::of(lua);
  const std::int64_t most = sandbox.limits().data_bytes;
  ValueReader reader{lua, form, most, most_depth};
  sim::Value value = reader.read(index);
  sandbox.charge(cost_of_bytes(most - std::max<std::int64_t>(reader.weight_left(), 0)));
  if (reader.weight_left() < 0) {
    raise(lua, fmt::format("{} is larger than limits.script_data_bytes ({})", name, most));
  }
  if (!reader.problem().empty()) raise(lua, std::string{name} + reader.problem());
  return value;
}

}  // namespace sidestep::server::lua
