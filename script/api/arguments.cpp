#include "script/api/arguments.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "script/api/costs.hpp"
#include "sim/core/bodies.hpp"
#include "sim/core/nearest_name.hpp"

namespace sidestep::script::lua {
namespace {

double pixels_at(lua_State* lua, int index) {
  return number_at(lua, index, "a number of pixels", sim::kMaxPixel);
}

sim::Position centred_on(const sim::World& world, const sim::Box& box, sim::LevelId level,
                         const sim::EntitySpec& spec) {
  const sim::Point centre = sim::centre_of(box);
  if (spec.tile_mover) {
    const sim::Size tile = world.map(level).tile;
    const sim::Box cell = sim::box_of(sim::cell_of(centre, tile), tile);
    return sim::position_of({cell.left, cell.top}, level);
  }
  return sim::position_of({centre.x - spec.size.width / 2 - spec.bound_offset.x,
                           centre.y - spec.size.height / 2 - spec.bound_offset.y},
                          level);
}

/// Among tiles, entities are on whole pixels.
sim::Fixed coordinate_at(lua_State* lua, int index) {
  if (has_sectors(world_of(lua).game())) return distance_at(lua, index);
  return sim::Fixed::from_pixels(pixel_at(lua, index));
}

sim::Position table_place_at(lua_State* lua, int table, const sim::EntitySpec& spec,
                             sim::LevelId level) {
  const sim::Position corner{.x = required_at(lua, table, "x", coordinate_at),
                             .y = required_at(lua, table, "y", coordinate_at),
                             .level = required_at(lua, table, "level", level_at, level)};
  const std::optional<int> width = option_at(lua, table, "width", pixel_at);
  if (!width) return corner;
  const sim::Size size{*width, required_at(lua, table, "height", pixel_at)};
  return centred_on(world_of(lua), sim::box_at(sim::pixel_of(corner), size), corner.level, spec);
}

double decimal_of(sim::Fixed pixels) { return static_cast<double>(pixels.raw) / sim::Fixed::kOne; }

double shown_speed(lua_State* lua, sim::Fixed speed) {
  return std::round(decimal_of(speed) * tick_rate_of(lua) * 100) / 100;
}

/// False if it is handed back as it was read, which must not suffer from the rounding.
bool change_speed(lua_State* lua, int index, sim::Fixed* speed) {
  constexpr int kFastest = 100'000;
  if (lua_type(lua, index) != LUA_TNUMBER) reject(lua, index, "a speed");
  if (lua_tonumber(lua, index) == shown_speed(lua, *speed)) return false;
  *speed = sim::Fixed::from_decimal(number_at(lua, index, "a speed", kFastest) / tick_rate_of(lua));
  return true;
}

}  // namespace

std::string unknown_name(lua_State* lua, std::string_view what, std::string_view name,
                         Names known) {
  constexpr std::size_t kMostListed = 12;
  std::string problem = concat({"there is no ", what, " '", name.substr(0, 100), "'"});
  // A script can catch the message, so a predicted one must get the same in a client.
  const auto as_it_is = +[](std::string_view text) { return std::string{text}; };
  const auto fold = Context::of(lua).is_predicted() ? as_it_is : services_of(lua).fold_name;
  const std::string_view near = sim::near_miss(known, name, *fold);
  if (!near.empty()) return concat({problem, "; did you mean '", near, "'?"});
  std::set<std::string_view> others{known.begin(), known.end()};
  others.erase("");
  if (others.size() > kMostListed) others.clear();
  for (const std::string_view other : others) {
    problem += concat({other == *others.begin() ? "; there are: " : ", ", other});
  }
  return problem + '.';
}

void reject_name(lua_State* lua, std::string_view what, std::string_view name, Names known) {
  constexpr int kCostOfComparing = 40;
  charge(lua, kCostOfComparing * std::ssize(known));
  raise(lua, unknown_name(lua, what, name, known));
}

NameList tile_kind_names(const sim::Game& game) {
  if (has_sectors(game)) return {};
  NameList names{kOutsideKind};
  for (const sim::Level& level : game.levels) {
    for (const sim::TileKind& kind : level.map->kinds) names.push_back(kind.name);
  }
  return names;
}

NameList joined(Names first, Names second) {
  NameList names{first.begin(), first.end()};
  for (const std::string_view name : second) names.push_back(name);
  return names;
}

std::size_t place_in(Names names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

std::size_t choice_at(lua_State* lua, int index, std::string_view what, Names known) {
  if (lua_type(lua, index) != LUA_TSTRING) reject(lua, index, concat({"the name of a ", what}));
  const std::size_t place = place_in(known, text_at(lua, index));
  if (place == known.size()) reject_name(lua, what, text_at(lua, index), known);
  return place;
}

void check_options(lua_State* lua, int index, Names known) {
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

bool push_option(lua_State* lua, int options, const char* name) {
  if (!lua_istable(lua, options)) return false;
  if (lua_getfield(lua, options, name) != LUA_TNIL) return true;
  lua_pop(lua, 1);
  return false;
}

double number_at(lua_State* lua, int index, std::string_view what, int most) {
  const double number = lua_tonumber(lua, index);
  if (lua_type(lua, index) == LUA_TNUMBER && std::abs(number) <= most) return number;
  reject(lua, index, concat({what, " from -", most, " to ", most}));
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
  reject(lua, index, concat({"a whole number from ", least, " to ", most}));
}

bool truth_at(lua_State* lua, int index) {
  if (!lua_isboolean(lua, index)) reject(lua, index, "true or false");
  return lua_toboolean(lua, index) != 0;
}

void push_number(lua_State* lua, double number) {
  if (number == std::floor(number)) {
    push(lua, static_cast<lua_Integer>(number));
  } else {
    lua_pushnumber(lua, number);
  }
}

void push(lua_State* lua, sim::Fixed pixels) { push_number(lua, decimal_of(pixels)); }

sim::Fixed elevation_at(lua_State* lua, int index) {
  const double pixels = number_at(lua, index, "an elevation", sim::kMaxExtent);
  if (pixels != 0 && !has_heights(world_of(lua).game())) {
    raise(lua, "only isometric and sector worlds have elevations");
  }
  return sim::Fixed::from_decimal(pixels);
}

sim::Fixed speed_at(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return {};
  const double speed = pixels_at(lua, index);
  if (speed < 0) reject(lua, index, "a speed of 0 or more");
  return sim::Fixed::from_decimal(speed / tick_rate_of(lua));
}

void push_speed(lua_State* lua, sim::Fixed speed) { push_number(lua, shown_speed(lua, speed)); }

sim::Velocity velocity_at(lua_State* lua, int index, sim::Velocity velocity) {
  static constexpr std::string_view kParts[] = {"x", "y", "up"};
  if (!lua_istable(lua, index)) reject(lua, index, "a velocity: a table of x, y and up");
  check_options(lua, index, kParts);
  const auto changes = [&](const char* name, sim::Fixed& part) {
    return option_at(lua, index, name, change_speed, &part).value_or(false);
  };
  const sim::WorldKind kind = world_of(lua).game().kind;
  changes("x", velocity.x);
  if (changes("y", velocity.y) && kind == sim::WorldKind::kSideView) {
    raise(lua, "in side view a velocity has x and up, but no y");
  }
  if (changes("up", velocity.up) && kind == sim::WorldKind::kTopDown) {
    raise(lua, "in a top-down world a velocity has x and y, but no up");
  }
  return velocity;
}

void push(lua_State* lua, const sim::Velocity& velocity) {
  lua_createtable(lua, 0, 3);
  set_field(lua, "x", push_speed, velocity.x);
  set_field(lua, "y", push_speed, velocity.y);
  set_field(lua, "up", push_speed, velocity.up);
}

sim::Ticks ticks_at(lua_State* lua, int index) {
  const int rate = tick_rate_of(lua);
  const double most = static_cast<double>(std::numeric_limits<sim::Ticks>::max()) / rate;
  const double seconds = lua_tonumber(lua, index);
  if (lua_type(lua, index) != LUA_TNUMBER || !(seconds >= 0) || seconds > most) {
    reject(lua, index, concat({"a number of seconds from 0 to ", static_cast<int>(most)}));
  }
  return static_cast<sim::Ticks>(seconds == 0 ? 0 : std::max(std::lround(seconds * rate), 1L));
}

void push_seconds(lua_State* lua, sim::Ticks ticks) {
  push_number(lua, static_cast<double>(ticks) / tick_rate_of(lua));
}

sim::Facing facing_at(lua_State* lua, int index) {
  return static_cast<sim::Facing>(choice_at(lua, index, "direction", sim::kFacingNames));
}

sim::LevelId level_at(lua_State* lua, int index, sim::LevelId absent) {
  if (lua_isnoneornil(lua, index)) return absent;
  return static_cast<sim::LevelId>(named_at(lua, index, "level", world_of(lua).game().levels));
}

void push_level(lua_State* lua, sim::LevelId level) {
  push(lua, world_of(lua).game().levels[level].name);
}

sim::LayerSet layers_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) reject(lua, index, "a list of layers");
  sim::LayerSet layers = 0;
  for (lua_Integer at = 1; lua_geti(lua, index, at) != LUA_TNIL; ++at) {
    charge(lua, 4);
    layers |= sim::LayerSet{1} << choice_at(lua, -1, "layer", Context::of(lua).layer_names);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return layers;
}

sim::Position place_at(lua_State* lua, int& index, const sim::EntitySpec& spec,
                       sim::LevelId level) {
  const sim::World& world = world_of(lua);
  const int place = index++;
  if (to_handle(lua, place, Class::kEntity) != nullptr) {
    const sim::Entity& other = entity_at(lua, place);
    sim::Position position = centred_on(world, other.box(), other.position.level, spec);
    position.elevation = other.position.elevation;
    return position;
  }
  sim::Position position;
  if (lua_type(lua, place) == LUA_TNUMBER) {
    position = {coordinate_at(lua, place), coordinate_at(lua, index++), {}, level};
  } else if (to_handle(lua, place, Class::kTile) != nullptr) {
    const sim::Tile tile = tile_at(lua, place);
    position =
        centred_on(world, sim::box_of(tile.cell, world.map(tile.level).tile), tile.level, spec);
  } else if (to_handle(lua, place, Class::kSector) != nullptr) {
    const sim::Sector sector = sector_at(lua, place);
    position = centred_on(world, box_of_sector(lua, sector), sector.level, spec);
  } else if (lua_istable(lua, place)) {
    position = table_place_at(lua, place, spec, level);
    if (const auto elevation = option_at(lua, place, "elevation", elevation_at)) {
      position.elevation = *elevation;
      return position;
    }
  } else {
    reject(lua, place, "a place: x and y, an entity, a tile, a sector or a table");
  }
  if (has_heights(world.game())) {
    charge_for_box(lua, sim::box_for(spec, position), position.level);
    position.elevation = world.floor_under(spec, position);
  }
  return position;
}

void push(lua_State* lua, const sim::Position& position) {
  lua_createtable(lua, 0, 4);
  set_field(lua, "x", position.x);
  set_field(lua, "y", position.y);
  set_field(lua, "level", push_level, position.level);
  if (has_heights(world_of(lua).game())) {
    set_field(lua, "elevation", position.elevation);
  }
}

void set_box(lua_State* lua, const sim::Box& box) {
  set_field(lua, "x", box.left);
  set_field(lua, "y", box.top);
  set_field(lua, "width", box.right - box.left);
  set_field(lua, "height", box.bottom - box.top);
}

}  // namespace sidestep::script::lua
