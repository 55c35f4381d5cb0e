#include "script/api/arguments.hpp"
#include "script/api/costs.hpp"
#include "script/api/saved_data.hpp"
#include "script/api/teams.hpp"
#include "script/players.hpp"
#include "sim/core/bodies.hpp"
#include "sim/queries/queries.hpp"

namespace sidestep::script::lua {
namespace {

void get_identity(lua_State* lua, std::string Identity::* part) {
  const sim::Entity& entity = entity_at(lua, 1);
  const std::string text = is_player(entity) ? identity_of(world_of(lua), entity.id).*part : "";
  text.empty() ? lua_pushnil(lua) : push(lua, text);
}

void set_facing(lua_State* lua) {
  const sim::Entity& entity = entity_at(lua, 1);
  sim::Motion motion = entity.motion;
  motion.facing = facing_at(lua, 3);
  world_to_change(lua).set_motion(entity.id, motion);
}

Root player_root(lua_State* lua, Root::Kind kind) {
  const sim::Entity& entity = entity_at(lua, 1);
  if (is_player(entity)) return {kind, entity.id};
  raise(lua, {"only a player has '", name_of(kind), "'; ",
              Context::of(lua).is_predicted() ? "" : "use data, or ", "check is_player"});
}

template <Root::Kind kKind>
constexpr Field player_table_field(const char* name) {
  return {name, [](lua_State* lua) { push_root(lua, player_root(lua, kKind)); },
          [](lua_State* lua) { replace_root(lua, player_root(lua, kKind), 3); }};
}

constexpr Field kEntityFields[] = {
    {"type", [](lua_State* lua) { push(lua, "entity"); }},
    {"id", [](lua_State* lua) { push(lua, number_of(handle_at(lua, 1, Class::kEntity))); }},
    {"alive",
     [](lua_State* lua) {
       push(lua, world_of(lua).entities().alive(id_of(handle_at(lua, 1, Class::kEntity))));
     }},
    {"kind", [](lua_State* lua) { push(lua, kind_of(world_of(lua), own_id(lua))); }},
    {"x", [](lua_State* lua) { push(lua, entity_at(lua, 1).position.x); }},
    {"y", [](lua_State* lua) { push(lua, entity_at(lua, 1).position.y); }},
    {"centre_x", [](lua_State* lua) { push(lua, sim::centre_of(entity_at(lua, 1).box()).x); }},
    {"centre_y", [](lua_State* lua) { push(lua, sim::centre_of(entity_at(lua, 1).box()).y); }},
    {"elevation", [](lua_State* lua) { push(lua, entity_at(lua, 1).position.elevation); }},
    {"level", [](lua_State* lua) { push_level(lua, entity_at(lua, 1).position.level); }},
    {"facing", [](lua_State* lua) { push(lua, entity_at(lua, 1).motion.facing); }, set_facing},
    {"loc", [](lua_State* lua) { push(lua, sim::loc(tile_world_of(lua), entity_at(lua, 1))); }},
    {"locs",
     [](lua_State* lua) { push_things(lua, sim::locs(tile_world_of(lua), entity_at(lua, 1))); }},
    {"step_x",
     [](lua_State* lua) { push(lua, sim::step_offset(tile_world_of(lua), entity_at(lua, 1)).x); }},
    {"step_y",
     [](lua_State* lua) { push(lua, sim::step_offset(tile_world_of(lua), entity_at(lua, 1)).y); }},
    {"sector", [](lua_State* lua) { push(lua, world_of(lua).sector_of(own_id(lua))); }},
    {"areas",
     [](lua_State* lua) {
       const sim::Entity& entity = entity_at(lua, 1);
       charge_for_box(lua, entity.box(), entity.position.level);
       push_things(lua, sim::areas_of(world_of(lua), entity));
     }},
    {"container", [](lua_State* lua) { push(lua, entity_at(lua, 1).container); }},
    {"contents", [](lua_State* lua) { push_things(lua, world_of(lua).contents(own_id(lua))); }},
    {"walking", [](lua_State* lua) { push(lua, world_of(lua).walk_of(own_id(lua)) != nullptr); }},
    {"data", [](lua_State* lua) { push_root(lua, {Root::Kind::kData, own_id(lua)}); },
     [](lua_State* lua) { replace_root(lua, {Root::Kind::kData, own_id(lua)}, 3); }},
    {"properties", [](lua_State* lua) { push_root(lua, {Root::Kind::kProperties, own_id(lua)}); },
     [](lua_State* lua) { replace_root(lua, {Root::Kind::kProperties, own_id(lua)}, 3); }},
    player_table_field<Root::Kind::kPrivate>("private"),
    player_table_field<Root::Kind::kPredicted>("predicted"),
    {"team", get_entity_team, set_entity_team},
    {"is_player", [](lua_State* lua) { push(lua, is_player(entity_at(lua, 1))); }},
    {"name", [](lua_State* lua) { get_identity(lua, &Identity::name); }},
    {"user_id", [](lua_State* lua) { get_identity(lua, &Identity::user_id); }},
};

int entity_despawn(lua_State* lua) {
  const sim::EntityId id = id_of(handle_at(lua, 1, Class::kEntity));
  sim::World& world = world_to_change(lua, 20);
  if (world.entities().alive(id)) {
    const sim::Entity& entity = *world.find(id);
    if (is_player(entity)) raise(lua, "a player's entity lasts until they leave; move it instead");
    charge_for_overlaps(lua, entity);
  }
  return push_all(lua, world.despawn(id));
}

int entity_bounds(lua_State* lua, bool with_self) {
  const sim::Entity& entity = entity_at(lua, 1);
  const int margin = lua_isnoneornil(lua, 2) ? 0 : count_at(lua, 2, -(1 << 24), 1 << 24);
  charge_for_box(lua, sim::grown(entity.box(), margin), entity.position.level);
  const sim::World& world = world_of(lua);
  return push_of_kind(lua, 3,
                      with_self ? sim::bounds(world, entity, sim::around(margin))
                                : sim::obounds(world, entity, sim::around(margin)));
}

constexpr luaL_Reg kEntityMethods[] = {
    {"despawn", entity_despawn},
    {"send", entity_send},
    {"broadcast", entity_broadcast},
    {"bounds", with<entity_bounds, true>},
    {"obounds", with<entity_bounds, false>},
    {"bounds_dist",
     [](lua_State* lua) {
       const sim::Entity& self = entity_at(lua, 1);
       return push_all(lua, sim::bounds_dist(self, entity_at(lua, 2)));
     }},
    {"get_dist",
     [](lua_State* lua) {
       const sim::Entity& self = entity_at(lua, 1);
       return push_all(lua, sim::get_dist(world_of(lua), self, entity_at(lua, 2)));
     }},
    {"get_dir",
     [](lua_State* lua) {
       const sim::Entity& self = entity_at(lua, 1);
       return push_all(lua, sim::get_dir(self, entity_at(lua, 2)));
     }},
    {"in_sight",
     [](lua_State* lua) {
       const sim::LayerSet mask = lua_isnoneornil(lua, 3) ? sim::kAllLayers : layers_at(lua, 3);
       const sim::Entity& self = entity_at(lua, 1);
       const sim::Entity& other = entity_at(lua, 2);
       charge(lua, 10 + sim::get_dist(world_of(lua), self, other).value_or(0));
       return push_all(lua, sim::in_sight(world_of(lua), self, other, mask));
     }},
};

}  // namespace

constexpr Members kEntityMembers{kEntityFields, kEntityMethods};

}  // namespace sidestep::script::lua
