#include "script/api/arguments.hpp"
#include "script/api/costs.hpp"
#include "script/api/values.hpp"
#include "script/sandbox/frozen.hpp"
#include "sim/game/map_properties.hpp"
#include "sim/queries/queries.hpp"

namespace sidestep::script::lua {
namespace {

const sim::TileKind& own_tile_kind(lua_State* lua) {
  static const sim::TileKind kBeyond{.name = std::string{kOutsideKind}, .solid = true};
  const sim::Tile tile = tile_at(lua, 1);
  return tile.kind == sim::kOutside ? kBeyond : world_of(lua).map(tile.level).kinds[tile.kind];
}

sim::Size own_tile_size(lua_State* lua) { return world_of(lua).map(tile_at(lua, 1).level).tile; }

sim::Box own_tile_box(lua_State* lua) {
  return sim::box_of(tile_at(lua, 1).cell, own_tile_size(lua));
}

/// With the kind that the map gave it, or else with the one that is named at index 3.
int replace_tile(lua_State* lua, bool resets) {
  const sim::Tile tile = tile_at(lua, 1);
  sim::World& world = world_to_change(lua, 50);
  if (tile.kind == sim::kOutside) raise(lua, "a tile outside the map cannot change");
  const sim::TileMap& map = world.map(tile.level);
  const auto kind = static_cast<sim::TileKindId>(
      resets ? map.cells[map.index_of(tile.cell)] : named_at(lua, 3, "kind of tile", map.kinds));
  charge_for_overlaps(lua, own_tile_box(lua), tile.level);
  if (world.set_tile(tile.cell, kind, tile.level)) return 0;
  raise(lua, "too many changes are nested, or the tile would raise too large a pile");
}

void get_tile_area(lua_State* lua) {
  const sim::Tile tile = tile_at(lua, 1);
  if (tile.kind == sim::kOutside) return lua_pushnil(lua);
  push(lua, sim::Area{world_of(lua).map(tile.level).area_at(tile.cell)});
}

void push_map_properties(lua_State* lua, const sim::Table& properties) {
  const sim::Table all = sim::all_properties(properties);
  const sim::Table shown =
      Context::of(lua).is_predicted() ? sim::public_properties(properties) : all;
  push_table(lua, shown, Form::kPublic);
  make_read_only(lua, "a tile's or an area's properties are read-only");
  all.for_each_difference(shown, [&](const sim::Key& key, const auto&, const auto&) {
    push_key(lua, key, Form::kPublic);
    withhold(lua,
             "a predicted script reads only the properties that clients are sent, which the "
             "map or the settings name properties.KEY");
  });
}

void get_ramp(lua_State* lua) {
  const sim::Ramp ramp = own_tile_kind(lua).ramp;
  if (ramp.rise == 0) return lua_pushnil(lua);
  lua_createtable(lua, 0, 2);
  set_field(lua, "heading", ramp.heading);
  set_field(lua, "rise", ramp.rise);
}

constexpr Field kTileFields[] = {
    {"type", [](lua_State* lua) { push(lua, "tile"); }},
    {"kind", [](lua_State* lua) { push(lua, own_tile_kind(lua).name); },
     [](lua_State* lua) { replace_tile(lua, false); }},
    {"column", [](lua_State* lua) { push(lua, tile_at(lua, 1).cell.column); }},
    {"row", [](lua_State* lua) { push(lua, tile_at(lua, 1).cell.row); }},
    {"level", [](lua_State* lua) { push_level(lua, tile_at(lua, 1).level); }},
    {"x", [](lua_State* lua) { push(lua, own_tile_box(lua).left); }},
    {"y", [](lua_State* lua) { push(lua, own_tile_box(lua).top); }},
    {"width", [](lua_State* lua) { push(lua, own_tile_size(lua).width); }},
    {"height", [](lua_State* lua) { push(lua, own_tile_size(lua).height); }},
    {"solid", [](lua_State* lua) { push(lua, own_tile_kind(lua).solid); }},
    {"floor", [](lua_State* lua) { push(lua, own_tile_kind(lua).floor_height); }},
    {"ramp", get_ramp},
    {"one_way_top", [](lua_State* lua) { push(lua, own_tile_kind(lua).one_way_top); }},
    {"ladder", [](lua_State* lua) { push(lua, own_tile_kind(lua).ladder); }},
    {"water", [](lua_State* lua) { push(lua, own_tile_kind(lua).water); }},
    {"grip", [](lua_State* lua) { push(lua, own_tile_kind(lua).grip); }},
    {"pace", [](lua_State* lua) { push(lua, own_tile_kind(lua).pace); }},
    {"area", get_tile_area},
    {"properties", [](lua_State* lua) { push_map_properties(lua, own_tile_kind(lua).properties); }},
    {"contents",
     [](lua_State* lua) { push_things(lua, sim::contents(world_of(lua), tile_at(lua, 1))); }},
};

constexpr luaL_Reg kTileMethods[] = {{"reset", with<replace_tile, true>}};

sim::Area own_area(lua_State* lua) {
  return {static_cast<sim::AreaId>(handle_at(lua, 1, Class::kArea)[1])};
}

constexpr Field kAreaFields[] = {
    {"type", [](lua_State* lua) { push(lua, "area"); }},
    {"kind", [](lua_State* lua) { push(lua, kind_of(world_of(lua), own_area(lua))); }},
    {"properties",
     [](lua_State* lua) {
       push_map_properties(lua, world_of(lua).game().areas[own_area(lua).id].properties);
     }},
    {"contents",
     [](lua_State* lua) {
       for (const sim::Entity& entity : world_of(lua).entities()) {
         charge(lua, 8);
         charge_for_tiles_under(lua, entity.box(), entity.position.level);
       }
       push_things(lua, sim::contents(world_of(lua), own_area(lua)));
     }},
};

}  // namespace

constexpr Members kTileMembers{kTileFields, kTileMethods};
constexpr Members kAreaMembers{.fields = kAreaFields};

}  // namespace sidestep::script::lua
