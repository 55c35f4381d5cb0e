#include "server/scripts/api/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "config/settings/nearest_name.hpp"
#include "server/scripts/api/classes.hpp"

namespace sidestep::server::lua {
namespace {

const Names kFacingNames{"north", "northeast", "east", "southeast",
                         "south", "southwest", "west", "northwest"};
constexpr std::array kHeadingNames{"north", "south", "east", "west"};

double pixels_at(lua_State* lua, int index) {
  const double pixels = lua_tonumber(lua, index);
  if (lua_type(lua, index) == LUA_TNUMBER && std::abs(pixels) <= sim::kMaxPixel) return pixels;
  reject(lua, index, fmt::format("a number of pixels from -{0} to {0}", sim::kMaxPixel));
}

sim::Position centred_on(const sim::World& world, const sim::Box& box, sim::LevelId level,
                         const sim::EntitySpec& spec) {
  const sim::Point centre{box.left + (box.right - box.left) / 2,
                          box.top + (box.bottom - box.top) / 2};
  if (spec.tile_mover) {
    const sim::Size tile = world.map(level).tile;
    const sim::Box cell = sim::box_of(sim::cell_of(centre, tile), tile);
    return sim::position_of({cell.left, cell.top}, level);
  }
  return sim::position_of({centre.x - spec.size.width / 2 - spec.bound_offset.x,
                           centre.y - spec.size.height / 2 - spec.bound_offset.y},
                          level);
}

}  // namespace

void reject(lua_State* lua, int index, std::string_view wanted) {
  const int type = lua_type(lua, index);
  std::string_view given = lua_typename(lua, type);
  if (type == LUA_TNUMBER) given = text_at(lua, index);
  if (type == LUA_TUSERDATA && luaL_getmetafield(lua, index, "__name") != LUA_TNIL) {
    given = text_at(lua, -1);
  }
  raise(lua, fmt::format("expected {}, but got {}", wanted, given));
}

std::string unknown_name(std::string_view what, std::string_view name, const Names& known) {
  constexpr std::size_t kMostListed = 12;
  const std::string problem = fmt::format("there is no {} '{}'", what, name.substr(0, 100));
  if (const std::string near = config::near_miss(known, name); !near.empty()) {
    return fmt::format("{}; did you mean '{}'?", problem, near);
  }
  std::set<std::string> others{known.begin(), known.end()};
  others.erase("");
  if (others.empty() || others.size() > kMostListed) return problem + '.';
  return fmt::format("{}; there are: {}.", problem, fmt::join(others, ", "));
}

Names tile_kind_names(const sim::Game& game) {
  Names names{std::string{kOutsideKind}};
  for (const sim::Level& level : game.levels) {
    for (const sim::TileKind& kind : level.map->kinds) names.push_back(kind.name);
  }
  return names;
}

std::size_t choice_at(lua_State* lua, int index, std::string_view what, const Names& known) {
  if (lua_type(lua, index) != LUA_TSTRING)
    reject(lua, index, fmt::format("the name of a {}", what));
  const auto found = std::ranges::find(known, text_at(lua, index));
  if (found == known.end()) raise(lua, unknown_name(what, text_at(lua, index), known));
  return found - known.begin();
}

void check_options(lua_State* lua, int index, const Names& known) {
  if (lua_isnoneornil(lua, index)) return;
  luaL_checktype(lua, index, LUA_TTABLE);
  const lua_Integer count = push_ordered_keys(lua, index);
  for (lua_Integer at = 1; at <= count; ++at) {
    lua_rawgeti(lua, -1, at);
    choice_at(lua, -1, "option", known);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
}

int push_option(lua_State* lua, int options, const char* name) {
  if (!lua_istable(lua, options)) return 0;
  if (lua_getfield(lua, options, name) != LUA_TNIL) return lua_gettop(lua);
  lua_pop(lua, 1);
  return 0;
}

sim::Fixed distance_at(lua_State* lua, int index) {
  return sim::Fixed::from_decimal(pixels_at(lua, index));
}

int pixel_at(lua_State* lua, int index) {
  return static_cast<int>(std::floor(pixels_at(lua, index)));
}

int count_at(lua_State* lua, int index, int least, int most) {
  int is_whole = 0;
  const lua_Integer count = lua_tointegerx(lua, index, &is_whole);
  if (is_whole != 0 && count >= least && count <= most) return static_cast<int>(count);
  reject(lua, index, fmt::format("a whole number from {} to {}", least, most));
}

bool truth_at(lua_State* lua, int index) {
  if (!lua_isboolean(lua, index)) reject(lua, index, "true or false");
  return lua_toboolean(lua, index) != 0;
}

void push_number(lua_State* lua, double number) {
  if (number == std::floor(number)) {
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
  } else {
    lua_pushnumber(lua, number);
  }
}

sim::Fixed speed_at(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return {};
  const double speed = pixels_at(lua, index);
  if (speed < 0) reject(lua, index, "a speed of 0 or more");
  return sim::Fixed::from_decimal(speed / Context::of(lua).setup.tick_rate);
}

sim::Facing facing_at(lua_State* lua, int index) {
  return static_cast<sim::Facing>(choice_at(lua, index, "direction", kFacingNames));
}

std::optional<sim::Facing> optional_facing_at(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return std::nullopt;
  return facing_at(lua, index);
}

// Lua takes a null string for nil.
void push_facing(lua_State* lua, std::optional<sim::Facing> facing) {
  lua_pushstring(lua, facing ? kFacingNames[static_cast<std::size_t>(*facing)].c_str() : nullptr);
}

void push_heading(lua_State* lua, std::optional<sim::Heading> heading) {
  lua_pushstring(lua, heading ? kHeadingNames[static_cast<std::size_t>(*heading)] : nullptr);
}

sim::LevelId level_at(lua_State* lua, int index, sim::LevelId absent) {
  if (lua_isnoneornil(lua, index)) return absent;
  return static_cast<sim::LevelId>(named_at(lua, index, "level", world_of(lua).game().levels));
}

void push_level(lua_State* lua, sim::LevelId level) {
  push_text(lua, world_of(lua).game().levels[level].name);
}

sim::LayerSet layers_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) reject(lua, index, "a list of layers");
  sim::LayerSet layers = 0;
  for (lua_Integer at = 1; lua_geti(lua, index, at) != LUA_TNIL; ++at) {
    Sandbox::of(lua).charge(4);
    layers |= sim::LayerSet{1} << choice_at(lua, -1, "layer", world_of(lua).game().layer_names);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return layers;
}

sim::Position place_at(lua_State* lua, int& index, const sim::EntitySpec& spec,
                       sim::LevelId level) {
  const sim::World& world = world_of(lua);
  const int place = index++;
  if (lua_type(lua, place) == LUA_TNUMBER) {
    return sim::position_of({pixel_at(lua, place), pixel_at(lua, index++)}, level);
  }
  if (to_handle(lua, place, Class::kEntity) != nullptr) {
    const sim::Entity& other = entity_at(lua, place);
    return centred_on(world, other.box(), other.position.level, spec);
  }
  if (to_handle(lua, place, Class::kTile) != nullptr) {
    const sim::Tile tile = tile_at(lua, place);
    return centred_on(world, sim::box_of(tile.cell, world.map(tile.level).tile), tile.level, spec);
  }
  if (!lua_istable(lua, place))
    reject(lua, place, "a place: x and y, an entity, a tile or a table");
  const int top = lua_gettop(lua);
  for (const char* name : {"x", "y", "level", "width", "height"}) lua_getfield(lua, place, name);
  const sim::Point corner{pixel_at(lua, top + 1), pixel_at(lua, top + 2)};
  sim::Position position = sim::position_of(corner, level_at(lua, top + 3, level));
  if (!lua_isnil(lua, top + 4)) {
    const sim::Box box = sim::box_at(corner, {pixel_at(lua, top + 4), pixel_at(lua, top + 5)});
    position = centred_on(world, box, position.level, spec);
  }
  lua_settop(lua, top);
  return position;
}

void push_place(lua_State* lua, const sim::Position& position) {
  lua_createtable(lua, 0, 3);
  set_integer(lua, "x", position.x.floor());
  set_integer(lua, "y", position.y.floor());
  push_level(lua, position.level);
  lua_setfield(lua, -2, "level");
}

void set_integer(lua_State* lua, const char* name, lua_Integer value) {
  lua_pushinteger(lua, value);
  lua_setfield(lua, -2, name);
}

void set_box(lua_State* lua, const sim::Box& box) {
  set_integer(lua, "x", box.left);
  set_integer(lua, "y", box.top);
  set_integer(lua, "width", box.right - box.left);
  set_integer(lua, "height", box.bottom - box.top);
}

}  // namespace sidestep::server::lua
