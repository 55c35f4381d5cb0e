#include <cstdlib>

#include "script/api/costs.hpp"
#include "script/api/intents.hpp"
#include "script/players.hpp"
#include "sim/queries/queries.hpp"

namespace sidestep::script::lua {
namespace {

/// The world of the room that a method was called on.
const sim::World& own_world(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  return world_of(lua);
}

sim::LevelId optional_level_at(lua_State* lua, int index) {
  return level_at(lua, index, own_world(lua).game().start_level);
}

int room_players(lua_State* lua) { return push_things(lua, players_of(own_world(lua))); }

int room_entities(lua_State* lua) {
  const sim::World& world = own_world(lua);
  charge(lua, std::ssize(world.entities()));
  std::vector<sim::Thing> all;
  for (const sim::Entity& entity : world.entities()) all.emplace_back(entity.id);
  if (!lua_isnoneornil(lua, 2)) named_at(lua, 2, "kind of entity", world.game().entity_kinds);
  return push_of_kind(lua, 2, std::move(all));
}

// Any value will do for an id, since it may have come from a client.
int room_entity(lua_State* lua) {
  const sim::World& world = own_world(lua);
  charge(lua, std::ssize(world.entities()) / 4);
  const auto born = static_cast<std::uint64_t>(lua_tointeger(lua, 2)) - 1;
  for (const sim::Entity& entity : world.entities()) {
    if (entity.born == born) return push_all(lua, entity.id);
  }
  return push_all(lua, std::nullopt);
}

int push_tile_if_on_map(lua_State* lua, sim::Cell cell, sim::LevelId level) {
  if (!tile_world_of(lua).map(level).contains(cell)) return push_all(lua, std::nullopt);
  return push_all(lua, sim::Tile{.cell = cell, .level = level});
}

int room_tile(lua_State* lua) {
  const sim::LevelId level = optional_level_at(lua, 4);
  const auto part = [&](int index) {
    return count_at(lua, index, -sim::kMaxPixel, sim::kMaxPixel);
  };
  return push_tile_if_on_map(lua, {part(2), part(3)}, level);
}

int room_tile_at(lua_State* lua) {
  const sim::LevelId level = optional_level_at(lua, 4);
  const sim::Point pixel{pixel_at(lua, 2), pixel_at(lua, 3)};
  return push_tile_if_on_map(lua, sim::cell_of(pixel, world_of(lua).map(level).tile), level);
}

int room_tiles(lua_State* lua) {
  const sim::LevelId level = optional_level_at(lua, 3);
  const sim::World& world = tile_world_of(lua);
  const sim::TileMap& map = world.map(level);
  const std::string& name = map.kinds[named_at(lua, 2, "kind of tile", map.kinds)].name;
  charge(lua, std::ssize(map.cells) / 2);
  std::vector<sim::Tile> found;
  for (int row = map.first.row; row < map.first.row + map.rows; ++row) {
    for (int column = map.first.column; column < map.first.column + map.columns; ++column) {
      const sim::TileKindId kind = world.tile_at({column, row}, level);
      if (map.kinds[kind].name == name) found.push_back({{column, row}, kind, level});
    }
  }
  return push_things(lua, found);
}

int room_area(lua_State* lua) {
  const auto& areas = own_world(lua).game().areas;
  return push_all(lua, sim::Area{static_cast<sim::AreaId>(named_at(lua, 2, "area", areas))});
}

void push_landmark(lua_State* lua, const sim::Landmark& landmark) {
  lua_createtable(lua, 0, 6);
  set_field(lua, "level", push_level, landmark.level);
  set_box(lua, landmark.box);
  set_field(lua, "name", landmark.name);
}

int room_landmark(lua_State* lua) {
  const auto& landmarks = own_world(lua).game().landmarks;
  push_landmark(lua, landmarks[named_at(lua, 2, "landmark", landmarks)]);
  return 1;
}

int room_landmarks(lua_State* lua) {
  const auto& landmarks = own_world(lua).game().landmarks;
  const std::string* name =
      lua_isnoneornil(lua, 2) ? nullptr : &landmarks[named_at(lua, 2, "landmark", landmarks)].name;
  charge(lua, 4 * std::ssize(landmarks));
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const sim::Landmark& landmark : landmarks) {
    if (name != nullptr && landmark.name != *name) continue;
    push_landmark(lua, landmark);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int room_free_place(lua_State* lua) {
  const sim::Game& game = own_world(lua).game();
  const auto kind =
      static_cast<sim::EntityKindId>(named_at(lua, 2, "kind of entity", game.entity_kinds));
  const sim::LevelId level = optional_level_at(lua, 3);
  const auto place = world_to_change(lua, 1000).find_place_for(game.spec_of(kind), level);
  charge_for_search(lua, level, place.has_value());
  return push_all(lua, place);
}

int room_bounds(lua_State* lua) {
  const sim::LevelId level = optional_level_at(lua, 7);
  const sim::Box box =
      sim::box_at({pixel_at(lua, 2), pixel_at(lua, 3)}, {pixel_at(lua, 4), pixel_at(lua, 5)});
  charge_for_box(lua, box, level);
  return push_of_kind(lua, 6, sim::bounds(world_of(lua), box, level));
}

int room_floor_at(lua_State* lua) {
  static const sim::EntitySpec kPixel{.size = {1, 1}};
  const sim::LevelId level = optional_level_at(lua, 4);
  const sim::Position at = sim::position_of({pixel_at(lua, 2), pixel_at(lua, 3)}, level);
  charge(lua, 10);
  return push_all(lua, world_of(lua).floor_under(kPixel, at));
}

struct RayEnd {
  sim::Position place;
  std::optional<sim::Fixed> elevation;  ///< Halfway up an entity, or what a table gives.
  sim::EntityId entity;
};

/// Moves `index` past it.
RayEnd ray_end_at(lua_State* lua, int& index, sim::LevelId level) {
  static const sim::EntitySpec kPoint{.size = {0, 0}};
  const int own = index;
  const sim::Position place = place_at(lua, index, kPoint, level);
  if (to_handle(lua, own, Class::kEntity) == nullptr) {
    return {place, option_at(lua, own, "elevation", elevation_at)};
  }
  const sim::Entity& entity = entity_at(lua, own);
  const sim::Fixed middle = sim::Fixed::from_pixels(entity.spec.depth / 2);
  return {place, entity.position.elevation + middle, entity.id};
}

/// An end that is an entity goes to where the ray will find that entity.
void move_to_where_seen(const sim::World& world, const sim::Viewpoint& view, RayEnd& end) {
  const sim::Entity* entity = world.find(end.entity);
  if (entity == nullptr) return;
  const std::optional<sim::Position> seen = sim::position_as_seen(world, *entity, view);
  if (!seen || seen->level != end.place.level) return;
  end.place.x = end.place.x + seen->x - entity->position.x;
  end.place.y = end.place.y + seen->y - entity->position.y;
  end.elevation = *end.elevation + seen->elevation - entity->position.elevation;
}

sim::Ray ray_at(lua_State* lua, int index) {
  static constexpr std::string_view kOptions[] = {"ignore", "mask", "entities", "as_seen_by"};
  const sim::World& world = own_world(lua);
  RayEnd from = ray_end_at(lua, index, world.game().start_level);
  RayEnd to = ray_end_at(lua, index, from.place.level);
  if (to.place.level != from.place.level) raise(lua, "the two ends of a ray must be on one level");
  check_options(lua, index, kOptions);
  sim::Ray ray{.level = from.place.level};
  ray.ignored = option_at(lua, index, "ignore", id_at).value_or(from.entity);
  ray.mask = option_at(lua, index, "mask", layers_at).value_or(ray.mask);
  ray.hits_entities = option_at(lua, index, "entities", truth_at).value_or(ray.hits_entities);
  if (const auto view = option_at(lua, index, "as_seen_by", viewpoint_at)) {
    ray.as_seen = *view;
    move_to_where_seen(world, *view, from);
    move_to_where_seen(world, *view, to);
  }
  ray.from = sim::pixel_of(from.place);
  ray.to = sim::pixel_of(to.place);
  if (has_heights(world.game()) && (from.elevation || to.elevation)) {
    ray.rise = sim::Rise{from.elevation ? *from.elevation : *to.elevation,
                         to.elevation ? *to.elevation : *from.elevation};
  }
  return ray;
}

int room_cast_ray(lua_State* lua) {
  const sim::Ray ray = ray_at(lua, 2);
  Context& context = Context::of(lua);
  sim::World& world = context.world;
  // Loading has seen to this, unless the script put the option's name together as it ran. A
  // question must change nothing.
  if (ray.as_seen.viewer && context.questions == 0) sim::keep_trails(world);
  const std::optional<sim::RayHit> hit = sim::cast_ray(world, ray);
  const sim::Point end = hit ? hit->at : ray.to;
  const std::int64_t length_cost =
      std::abs(end.x - ray.from.x) / 8 + std::abs(end.y - ray.from.y) / 8;
  charge(lua, 20 + length_cost);
  // The past has no grid, so every entity is looked at, and again as the ray goes on.
  if (ray.as_seen.viewer) charge(lua, std::ssize(world.entities()) * (1 + length_cost / 128));
  return hit ? push_all(lua, hit->thing, end.x, end.y) : push_all(lua, std::nullopt);
}

void check_kind_of_thing(lua_State* lua, int index) {
  const sim::Game& game = world_of(lua).game();
  charge(lua, (std::ssize(game.entity_kinds) + std::ssize(game.areas)) / 8);
  if (game.find_entity_kind(text_at(lua, index)) || game.find_area(text_at(lua, index))) return;
  const NameList ground = has_sectors(game) ? NameList{"line", "sector"} : tile_kind_names(game);
  const NameList known = joined(joined(ground, names_of(game.entity_kinds)), names_of(game.areas));
  charge(lua, 2 * std::ssize(known));
  choice_at(lua, index, "kind", known);
}

constexpr luaL_Reg kRoomQueries[] = {
    {"players", room_players},     {"entities", room_entities},
    {"entity", room_entity},       {"tile", room_tile},
    {"tile_at", room_tile_at},     {"tiles", room_tiles},
    {"area", room_area},           {"landmark", room_landmark},
    {"landmarks", room_landmarks}, {"free_place", room_free_place},
    {"bounds", room_bounds},       {"cast_ray", room_cast_ray},
    {"floor_at", room_floor_at},
};

}  // namespace

int push_of_kind(lua_State* lua, int kind_index, std::vector<sim::Thing> things) {
  if (!lua_isnoneornil(lua, kind_index)) {
    check_kind_of_thing(lua, kind_index);
    const std::string_view kind = text_at(lua, kind_index);
    charge(lua, std::ssize(things));
    std::erase_if(things, [&](const auto& thing) { return kind_of(world_of(lua), thing) != kind; });
  }
  return push_things(lua, things);
}

constexpr Members kRoomQueryMembers{.methods = kRoomQueries};

}  // namespace sidestep::script::lua
