#include <algorithm>

#include "script/api/arguments.hpp"
#include "script/api/classes.hpp"
#include "script/api/costs.hpp"
#include "script/api/hits.hpp"
#include "script/sandbox/frozen.hpp"
#include "sim/characters/appearance.hpp"

// An entity's states, velocity, contacts and health.

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfHit = 50;
constexpr int kCostOfSensing = 40;
constexpr int kCostOfRespawn = 1000;

bool is_own_character(lua_State* lua) {
  return sim::is_character(world_of(lua), entity_at(lua, 1).id);
}

sim::Appearance own_appearance(lua_State* lua) {
  return sim::appearance_of(world_of(lua), entity_at(lua, 1).id);
}

sim::Condition own_condition(lua_State* lua) {
  return sim::condition_of(world_of(lua), entity_at(lua, 1).id).value_or(sim::Condition{});
}

template <auto kNames, auto kState>
void get_state_name(lua_State* lua) {
  is_own_character(lua) ? push_text(lua, kNames()[own_appearance(lua).*kState]) : lua_pushnil(lua);
}

void get_stage(lua_State* lua) {
  const std::size_t stage = own_appearance(lua).stage;
  stage == 0 ? lua_pushnil(lua) : push_text(lua, sim::kStageNames[stage]);
}

template <auto kAmount>
void get_health(lua_State* lua) {
  is_own_character(lua) ? lua_pushinteger(lua, own_appearance(lua).*kAmount) : lua_pushnil(lua);
}

// Out of range is no error, so that `health = health - 30` always works.
void set_own_health(lua_State* lua) {
  const sim::EntityId id = character_at(lua, 1);
  const int health = std::max(count_at(lua, 3, -INT32_MAX, INT32_MAX), 0);
  sim::set_health(world_to_change(lua, kCostOfHit), id, health);
}

sim::Velocity own_velocity(lua_State* lua) {
  return is_own_character(lua) ? own_condition(lua).velocity : entity_at(lua, 1).motion.velocity;
}

void get_velocity(lua_State* lua) {
  charge(lua, 10);
  push_velocity(lua, own_velocity(lua));
  make_read_only(lua, "to change a velocity, assign a table: e.velocity = {x = 100}");
}

void set_own_velocity(lua_State* lua) {
  sim::World& world = world_to_change(lua);
  const sim::Velocity velocity = velocity_at(lua, 3, own_velocity(lua));
  const sim::Entity& entity = entity_at(lua, 1);
  if (sim::set_velocity(world, entity.id, velocity)) return;
  if (!entity.spec.falls) raise(lua, "only a character, or an entity that falls, has a velocity");
  sim::Motion motion = entity.motion;
  motion.velocity = velocity;
  world.set_motion(entity.id, motion);
}

/// Charges for looking all round it.
sim::EntityId own_id_to_sense(lua_State* lua) {
  const sim::Entity& entity = entity_at(lua, 1);
  charge(lua, kCostOfSensing);
  charge_for_box(lua, entity.box(), entity.position.level);
  return entity.id;
}

void get_contacts(lua_State* lua) {
  const sim::Contacts contacts = world_of(lua).sense(own_id_to_sense(lua), /*wall_reach=*/1);
  lua_createtable(lua, 0, 12);
  set_field(lua, "floor", push_truth, contacts.floor);
  set_field(lua, "ceiling", push_truth, contacts.ceiling);
  set_field(lua, "one_way", push_truth, contacts.one_way);
  set_field(lua, "ladder", push_truth, contacts.ladder);
  set_field(lua, "water", push_truth, contacts.water);
  set_field(lua, "submerged", push_truth, contacts.submerged);
  set_field(lua, "grip", push_distance, contacts.grip);
  set_field(lua, "standing_on", push_entity, contacts.standing_on);
  using enum sim::Heading;
  for (const sim::Heading side : {kNorth, kSouth, kEast, kWest}) {
    push_heading(lua, side);
    push_truth(lua, contacts.walls.contains(side));
    lua_rawset(lua, -3);
  }
}

constexpr Field kCharacterFields[] = {
    {"is_character", [](lua_State* lua) { push_truth(lua, is_own_character(lua)); }},
    {"move_state", get_state_name<sim::move_state_names, &sim::Appearance::move>},
    {"action_state", get_state_name<sim::action_state_names, &sim::Appearance::action>},
    {"action_group", get_state_name<sim::action_group_names, &sim::Appearance::action>},
    {"stage", get_stage},
    {"health", get_health<&sim::Appearance::health>, set_own_health},
    {"max_health", get_health<&sim::Appearance::max_health>},
    {"dead",
     [](lua_State* lua) {
       push_truth(lua, is_own_character(lua) && own_appearance(lua).health == 0);
     }},
    {"move_overridden",
     [](lua_State* lua) { push_truth(lua, own_condition(lua).move_overridden); }},
    {"actions_overridden",
     [](lua_State* lua) { push_truth(lua, own_condition(lua).actions_overridden); }},
    {"velocity", get_velocity, set_own_velocity},
    {"contacts", get_contacts},
    {"riders",
     [](lua_State* lua) { push_things(lua, world_of(lua).riders_of(own_id_to_sense(lua))); }},
};

/// To the world, 0 is until it is released. To a script that is nil, and 0 is the shortest time.
sim::Ticks override_ticks_at(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return 0;
  return std::max<sim::Ticks>(ticks_at(lua, index), 1);
}

int character_override_move(lua_State* lua) {
  const sim::EntityId id = character_at(lua, 1);
  lua_settop(lua, 4);
  const sim::MoveOverride with{
      .velocity = lua_isnil(lua, 2) ? sim::Velocity{} : velocity_at(lua, 2),
      .ticks = override_ticks_at(lua, 3),
      .falls = !lua_isnil(lua, 4) && truth_at(lua, 4)};
  sim::override_move(world_to_change(lua), id, with);
  return 0;
}

int character_override_actions(lua_State* lua) {
  const sim::EntityId id = character_at(lua, 1);
  sim::override_actions(world_to_change(lua), id, override_ticks_at(lua, 2));
  return 0;
}

int character_stun(lua_State* lua) {
  const sim::EntityId id = character_at(lua, 1);
  sim::stun(world_to_change(lua), id, ticks_at(lua, 2));
  return 0;
}

int character_enter_state(lua_State* lua) {
  static const NameList kStates = joined(sim::move_state_names(), sim::action_state_names());
  const sim::EntityId id = character_at(lua, 1);
  const std::string_view state = kStates[choice_at(lua, 2, "state", kStates)];
  push_truth(lua, sim::enter_state(world_to_change(lua), id, state));
  return 1;
}

template <auto kControl, int kCost>
int control_character(lua_State* lua) {
  const sim::EntityId id = character_at(lua, 1);
  kControl(world_to_change(lua, kCost), id);
  return 0;
}

int entity_hit(lua_State* lua) {
  sim::World& world = world_to_change(lua, kCostOfHit);
  const sim::EntityId target = entity_at(lua, 1).id;
  sim::Hit hit = new_hit_at(lua, 2);
  hit.target = target;
  push_hit_outcome(lua, sim::deal_hit(world, hit));
  return 1;
}

constexpr luaL_Reg kCharacterMethods[] = {
    {"override_move", character_override_move},
    {"release_move", control_character<sim::release_move, 10>},
    {"override_actions", character_override_actions},
    {"release_actions", control_character<sim::release_actions, 10>},
    {"enter_state", character_enter_state},
    {"stun", character_stun},
    {"hit", entity_hit},
    {"respawn", control_character<sim::respawn, kCostOfRespawn>},
};

}  // namespace

sim::EntityId character_at(lua_State* lua, int index) {
  const sim::World& world = world_of(lua);
  const sim::EntityId id = entity_at(lua, index).id;
  if (sim::is_character(world, id)) return id;
  raise(lua, {"a '", kind_of(world, id), "' is no character; check .is_character first"});
}

constexpr Members kCharacterMembers{kCharacterFields, kCharacterMethods};

}  // namespace sidestep::script::lua
