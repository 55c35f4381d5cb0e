#pragma once

#include <optional>
#include <string>
#include <vector>

#include "script/api/classes.hpp"
#include "sim/characters/controls.hpp"
#include "sim/core/names.hpp"

// Reading what a script passes, and pushing the same sorts of value back. Each reader raises a Lua
// error that says what was wrong.

namespace sidestep::script::lua {

using Names = std::span<const std::string_view>;
using NameList = std::vector<std::string_view>;

/// "there is no WHAT 'NAME'; did you mean 'NEAREST'?", or a list if none is near.
std::string unknown_name(lua_State* lua, std::string_view what, std::string_view name, Names known);

/// Raises that as an error, and charges for the search.
[[noreturn]] void reject_name(lua_State* lua, std::string_view what, std::string_view name,
                              Names known);

/// The names of a list of kinds, levels or the like.
NameList names_of(const auto& named) {
  NameList names;
  for (const auto& each : named) names.emplace_back(each.name);
  return names;
}
NameList tile_kind_names(const sim::Game& game);
NameList joined(Names first, Names second);
/// Its size, if it has no such name.
std::size_t place_in(Names names, std::string_view name);

/// The place in `known` of the first that has the name at `index`.
std::size_t choice_at(lua_State* lua, int index, std::string_view what, Names known);
std::size_t named_at(lua_State* lua, int index, std::string_view what, const auto& named) {
  const std::string_view name = text_at(lua, index);
  for (std::size_t at = 0; at < named.size(); ++at) {
    if (at % 64 == 63) charge(lua, 16);
    if (named[at].name == name) return at;
  }
  reject_name(lua, what, name, names_of(named));
}

/// `names` are in the order of the enum.
void push_name(lua_State* lua, Names names, auto choice) {
  push(lua, names[static_cast<std::size_t>(choice)]);
}

/// What `read(lua, index, more...)` makes of an argument, unless it is nil or left out.
auto optional_at(lua_State* lua, int index, auto read, auto... more) {
  return lua_isnoneornil(lua, index) ? std::nullopt : std::optional{read(lua, index, more...)};
}

/// Raises an error if the optional table at `index` has any other keys.
void check_options(lua_State* lua, int index, Names known);
/// Pushes an option, if it was given.
bool push_option(lua_State* lua, int options, const char* name);
/// Pops an option, and gives what `read(lua, its index, more...)` makes of it. An error names it.
auto take_option(lua_State* lua, Option option, auto read, auto... more) {
  const int index = lua_gettop(lua);
  mark_option(lua, option);
  auto value = read(lua, index, more...);
  lua_settop(lua, index - 1);
  return value;
}
/// The same, for an option of the table at that index. Nothing if it was not given.
auto option_at(lua_State* lua, int options, const char* name, auto... reader) {
  const bool is_given = push_option(lua, options, name);
  return is_given ? std::optional{take_option(lua, {options, name}, reader...)} : std::nullopt;
}
/// For one that must be given: the reader sees a nil.
auto required_at(lua_State* lua, int table, const char* name, auto... reader) {
  lua_getfield(lua, table, name);
  return take_option(lua, {table, name}, reader...);
}

/// From `-most` to `most`. `what` is such as "a tilt".
double number_at(lua_State* lua, int index, std::string_view what, int most);
sim::Fixed distance_at(lua_State* lua, int index);
/// Rounded down.
int pixel_at(lua_State* lua, int index);
int count_at(lua_State* lua, int index, int least, int most);
bool truth_at(lua_State* lua, int index);
/// As an integer, if it is whole.
void push_number(lua_State* lua, double number);
void push(lua_State* lua, sim::Fixed pixels);
/// Only 0 will do in a world with no heights.
sim::Fixed elevation_at(lua_State* lua, int index);

/// From pixels a second to pixels a tick. Nil is 0.
sim::Fixed speed_at(lua_State* lua, int index);
/// Rounded, so that a speed reads back as it was given, whatever the tick rate made of it.
void push_speed(lua_State* lua, sim::Fixed speed);
/// A table of `x`, `y` and `up`, in pixels a second. A part that it lacks is left as it is.
sim::Velocity velocity_at(lua_State* lua, int index, sim::Velocity velocity = {});
void push(lua_State* lua, const sim::Velocity& velocity);

/// From seconds to the nearest number of ticks. Only 0 seconds gives 0.
sim::Ticks ticks_at(lua_State* lua, int index);
void push_seconds(lua_State* lua, sim::Ticks ticks);

sim::Facing facing_at(lua_State* lua, int index);
inline void push(lua_State* lua, sim::Facing facing) { push_name(lua, sim::kFacingNames, facing); }
inline void push(lua_State* lua, sim::Heading way) { push_name(lua, sim::kHeadingNames, way); }

sim::LevelId level_at(lua_State* lua, int index, sim::LevelId absent);
void push_level(lua_State* lua, sim::LevelId level);

/// A list of the names of collision layers.
sim::LayerSet layers_at(lua_State* lua, int index);

/// Where the origin of such an entity goes. A place is two numbers, or a table of `x`, `y` and
/// perhaps `level` and `elevation`; or an entity, a tile, a sector or a table that also has `width`
/// and `height`, on which it is centred. With no elevation, it is on the floor. Moves `index` past
/// it.
sim::Position place_at(lua_State* lua, int& index, const sim::EntitySpec& spec, sim::LevelId level);
void push(lua_State* lua, const sim::Position& position);

inline void push(lua_State* lua, std::nullopt_t) { lua_pushnil(lua); }
template <class Value>
void push(lua_State* lua, const std::optional<Value>& value) {
  value ? push(lua, *value) : lua_pushnil(lua);
}

/// Returns how many, as a method must.
int push_all(lua_State* lua, const auto&... values) {
  (push(lua, values), ...);
  return sizeof...(values);
}

/// For `Context::call`. It only refers to the values.
auto arguments_of(const auto&... values) {
  return [&](lua_State* lua) { push_all(lua, values...); };
}

/// These set fields of the table on top of the stack.
void set_field(lua_State* lua, const char* name, const auto& value) {
  push(lua, value);
  lua_setfield(lua, -2, name);
}
void set_field(lua_State* lua, const char* name, auto push_in_its_unit, const auto& value) {
  push_in_its_unit(lua, value);
  lua_setfield(lua, -2, name);
}
void set_box(lua_State* lua, const sim::Box& box);

}  // namespace sidestep::script::lua
