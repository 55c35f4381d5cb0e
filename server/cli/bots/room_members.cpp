// A room as one bot sees it. Tiles and places are those of the bot's own level.
#include "server/cli/bots/arguments.hpp"
#include "server/cli/bots/state_copies.hpp"

namespace sidestep::cli::bots {
namespace {

const protocol::WorldData& own_world(lua_State* lua) { return own_session(lua).world(); }

const sim::TileMap& called_map(lua_State* lua) {
  called_room(lua);
  if (own_world(lua).game->kind == sim::WorldKind::kSectors) {
    raise(lua, "a world of sectors has no tiles");
  }
  return own_session(lua).map();
}

void get_room_time(lua_State* lua) {
  const double tick = own_session(lua).view().tick();
  script::lua::push_number(lua, tick / own_world(lua).tick_rate);
}

int list_entities(lua_State* lua, std::optional<std::string_view> kind) {
  const client::Session& session = own_session(lua);
  std::vector<const protocol::EntityState*> found;
  for (const protocol::EntityState& entity : session.view().slots()) {
    if (entity.id != 0 && (!kind || kind_name(session, entity) == *kind)) found.push_back(&entity);
  }
  script::lua::charge(lua, std::ssize(session.view().slots()) + 4 * std::ssize(found));
  std::ranges::sort(found, {}, &protocol::EntityState::id);
  const LuaPilot& pilot = own_pilot(lua);
  lua_createtable(lua, static_cast<int>(found.size()), 0);
  lua_Integer count = 0;
  for (const protocol::EntityState* entity : found) {
    push_entity(lua, pilot, *entity);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int seen_entities(lua_State* lua) {
  called_room(lua);
  return list_entities(lua, entity_kind_at(lua, 2));
}

int seen_players(lua_State* lua) {
  called_room(lua);
  return list_entities(lua, own_world(lua).game->entity_kinds[sim::kPlayerKind].name);
}

int seen_entity(lua_State* lua) {
  const LuaPilot& pilot = called_room(lua);
  own_session(lua);
  // Nil gives nil, since a field of state that names an entity is often empty.
  const int id = script::lua::optional_at(lua, 2, count_at, 0, INT32_MAX).value_or(0);
  push_entity(lua, pilot, static_cast<std::uint32_t>(id));
  return 1;
}

int push_map_tile(lua_State* lua, const sim::TileMap& map, sim::Cell cell) {
  if (!map.contains(cell)) return push_all(lua, std::nullopt);
  script::lua::charge(lua, 20);
  const sim::TileKind& kind = map.kind_at(cell);
  lua_createtable(lua, 0, 10);
  set_field(lua, "kind", kind.name);
  set_field(lua, "column", cell.column);
  set_field(lua, "row", cell.row);
  script::lua::set_box(lua, sim::box_of(cell, map.tile));
  set_field(lua, "solid", kind.solid);
  set_field(lua, "floor", kind.floor_height);
  set_field(lua, "properties", push_state, sim::Value{kind.properties});
  return 1;
}

int map_tile(lua_State* lua) {
  const auto whole = [&](int index) {
    return count_at(lua, index, -sim::kMaxPixel, sim::kMaxPixel);
  };
  const sim::TileMap& map = called_map(lua);
  return push_map_tile(lua, map, {whole(2), whole(3)});
}

int map_tile_at(lua_State* lua) {
  const sim::TileMap& map = called_map(lua);
  int index = 2;
  return push_map_tile(lua, map, sim::cell_of(location_at(lua, index).point, map.tile));
}

int map_tiles(lua_State* lua) {
  const sim::TileMap& map = called_map(lua);
  script::lua::NameList kinds;
  for (const sim::Level& level : own_world(lua).game->levels) {
    for (const sim::TileKind& kind : level.map->kinds) kinds.push_back(kind.name);
  }
  const std::string_view name = kinds[name_at(lua, 2, "kind of tile", kinds)];
  script::lua::charge(lua, script::lua::cost_of_bytes(map.cells.size()));
  lua_newtable(lua);
  lua_Integer count = 0;
  for (sim::Cell cell = map.first; cell.row < map.first.row + map.rows; ++cell.row) {
    for (cell.column = map.first.column; map.contains(cell); ++cell.column) {
      if (map.kind_at(cell).name != name) continue;
      push_map_tile(lua, map, cell);
      lua_rawseti(lua, -2, ++count);
    }
  }
  return 1;
}

/// Where `free_place` is to look.
sim::Box area_at(lua_State* lua) {
  const sim::Box map = own_session(lua).map().bounds();
  if (lua_isnoneornil(lua, 2)) return map;
  int index = 2;
  const sim::Point middle = location_at(lua, index).point;
  const int reach = script::lua::pixel_at(lua, index);
  if (reach < 0) reject(lua, index, "0 pixels or more");
  return {std::max(map.left, middle.x - reach), std::max(map.top, middle.y - reach),
          std::min(map.right, middle.x + reach + 1), std::min(map.bottom, middle.y + reach + 1)};
}

int map_free_place(lua_State* lua) {
  constexpr int kTries = 256;
  sim::Random& random = called_room(lua).random;
  const sim::LevelId level = own_location(lua).level;
  const protocol::Traits& body = own_session(lua).self()->traits;
  const sim::World& world = own_session(lua).predictor()->world();
  const sim::Box area = area_at(lua);
  for (int tries = 0; tries < kTries && area.left < area.right && area.top < area.bottom; ++tries) {
    script::lua::charge(lua, 10);
    const sim::Point centre{random.between(area.left, area.right - 1),
                            random.between(area.top, area.bottom - 1)};
    const sim::Point corner{centre.x - body.size.width / 2, centre.y - body.size.height / 2};
    if (world.hits_wall(sim::box_at(corner, body.size), level, body.mask)) continue;
    lua_createtable(lua, 0, 2);
    set_field(lua, "x", centre.x);
    set_field(lua, "y", centre.y);
    return 1;
  }
  return push_all(lua, std::nullopt);
}

constexpr Field kBotRoomFields[] = {
    {"name", [](lua_State* lua) { push(lua, own_pilot(lua).room_name); }},
    {"world", [](lua_State* lua) { push(lua, own_pilot(lua).world_name); }},
    {"kind",
     [](lua_State* lua) {
       script::lua::push_name(lua, sim::kWorldKindNames, own_world(lua).game->kind);
     }},
    {"tick", [](lua_State* lua) { push(lua, own_session(lua).view().tick()); }},
    {"tick_rate", [](lua_State* lua) { push(lua, own_world(lua).tick_rate); }},
    {"time", get_room_time},
    {"properties",
     [](lua_State* lua) { push_kept_state(lua, own_session(lua).state().room, "room"); }},
};

constexpr luaL_Reg kBotRoomMethods[] = {
    {"entities", seen_entities},    {"players", seen_players},
    {"entity", seen_entity},        {"tile", map_tile},
    {"tile_at", map_tile_at},       {"tiles", map_tiles},
    {"free_place", map_free_place},
};

}  // namespace

constexpr Members kBotRoomMembers{kBotRoomFields, kBotRoomMethods};

}  // namespace sidestep::cli::bots
