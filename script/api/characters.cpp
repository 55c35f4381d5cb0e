#include <algorithm>

#include "script/api/costs.hpp"
#include "script/api/handlers.hpp"
#include "script/api/predicted.hpp"
#include "script/sandbox/frozen.hpp"
#include "sim/world/state_controls.hpp"

// An entity's states, velocity, contacts and health, and the hits and hooks that go with them.

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfHit = 50;
constexpr int kCostOfSensing = 40;
constexpr int kCostOfRespawn = 1000;

bool is_own_character(lua_State* lua) { return sim::is_character(world_of(lua), own_id(lua)); }

sim::Appearance own_appearance(lua_State* lua) {
  return sim::appearance_of(world_of(lua), own_id(lua));
}

sim::Condition own_condition(lua_State* lua) {
  return sim::condition_of(world_of(lua), own_id(lua)).value_or(sim::Condition{});
}

template <sim::StateTrack kTrack>
void get_state_name(lua_State* lua) {
  if (!is_own_character(lua)) return lua_pushnil(lua);
  push(lua, sim::state_name(world_of(lua), own_id(lua), kTrack));
}

void get_action_group(lua_State* lua) {
  if (!is_own_character(lua)) return lua_pushnil(lua);
  push_name(lua, sim::kActionGroupNames, sim::action_group_of(world_of(lua), own_id(lua)));
}

void get_stage(lua_State* lua) {
  const std::size_t stage = own_appearance(lua).stage;
  stage == 0 ? lua_pushnil(lua) : push(lua, sim::kStageNames[stage]);
}

template <auto kAmount>
void get_health(lua_State* lua) {
  is_own_character(lua) ? push(lua, own_appearance(lua).*kAmount) : lua_pushnil(lua);
}

// Out of range is no error, so that `health = health - 30` always works.
void set_own_health(lua_State* lua) {
  const sim::EntityId id = own_character(lua);
  const int health = std::max(count_at(lua, 3, -INT32_MAX, INT32_MAX), 0);
  sim::set_health(world_to_change(lua, kCostOfHit), id, health);
}

void set_own_max_health(lua_State* lua) {
  const sim::EntityId id = own_character(lua);
  const int most = count_at(lua, 3, 1, sim::kMaxHealth);
  sim::set_max_health(world_to_change(lua), id, most);
}

sim::Velocity own_velocity(lua_State* lua) {
  return is_own_character(lua) ? own_condition(lua).velocity : entity_at(lua, 1).motion.velocity;
}

void get_velocity(lua_State* lua) {
  charge(lua, 10);
  push(lua, own_velocity(lua));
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
  lua_createtable(lua, 0, 13);
  set_field(lua, "floor", contacts.floor);
  set_field(lua, "ceiling", contacts.ceiling);
  set_field(lua, "one_way", contacts.one_way);
  set_field(lua, "ladder", contacts.ladder);
  set_field(lua, "water", contacts.water);
  set_field(lua, "submerged", contacts.submerged);
  set_field(lua, "grip", contacts.grip);
  set_field(lua, "pace", contacts.pace);
  set_field(lua, "standing_on", contacts.standing_on);
  using enum sim::Heading;
  for (const sim::Heading side : {kNorth, kSouth, kEast, kWest}) {
    push_all(lua, side, contacts.walls.contains(side));
    lua_rawset(lua, -3);
  }
}

constexpr Field kCharacterFields[] = {
    {"is_character", [](lua_State* lua) { push(lua, is_own_character(lua)); }},
    {"move_state", get_state_name<sim::StateTrack::kMove>},
    {"action_state", get_state_name<sim::StateTrack::kAction>},
    {"action_group", get_action_group},
    {"stage", get_stage},
    {"health", get_health<&sim::Appearance::health>, set_own_health},
    {"max_health", get_health<&sim::Appearance::max_health>, set_own_max_health},
    {"dead",
     [](lua_State* lua) { push(lua, is_own_character(lua) && own_appearance(lua).health == 0); }},
    {"move_overridden", [](lua_State* lua) { push(lua, own_condition(lua).move_overridden); }},
    {"actions_overridden",
     [](lua_State* lua) { push(lua, own_condition(lua).actions_overridden); }},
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
  const sim::EntityId id = own_character(lua);
  const sim::MoveOverride with{
      .velocity = lua_isnoneornil(lua, 2) ? sim::Velocity{} : velocity_at(lua, 2),
      .ticks = override_ticks_at(lua, 3),
      .falls = optional_at(lua, 4, truth_at).value_or(false)};
  sim::override_move(world_to_change(lua), id, with);
  return 0;
}

template <auto kControl, auto kTicksAt>
int control_for_a_time(lua_State* lua) {
  const sim::EntityId id = own_character(lua);
  kControl(world_to_change(lua), id, kTicksAt(lua, 2));
  return 0;
}

int character_enter_state(lua_State* lua) {
  const NameList states = joined(sim::state_names(world_of(lua), sim::StateTrack::kMove),
                                 sim::state_names(world_of(lua), sim::StateTrack::kAction));
  const sim::EntityId id = own_character(lua);
  const std::string_view state = states[choice_at(lua, 2, "state", states)];
  return push_all(lua, sim::enter_state(world_to_change(lua), id, state));
}

std::string_view ability_at(lua_State* lua, int index) {
  const NameList abilities = sim::ability_names(world_of(lua));
  return abilities[choice_at(lua, index, "ability", abilities)];
}

int character_cooldown(lua_State* lua) {
  const sim::EntityId id = own_character(lua);
  push_seconds(lua, sim::cooldown_of(world_of(lua), id, ability_at(lua, 2)));
  return 1;
}

int character_set_cooldown(lua_State* lua) {
  const sim::EntityId id = own_character(lua);
  const std::string_view ability = ability_at(lua, 2);
  const sim::Ticks ticks = ticks_at(lua, 3);
  sim::set_cooldown(world_to_change(lua), id, ability, ticks);
  return 0;
}

template <auto kControl, int kCost>
int control_character(lua_State* lua) {
  const sim::EntityId id = own_character(lua);
  kControl(world_to_change(lua, kCost), id);
  return 0;
}

/// What is absent does nothing.
void read_effects(lua_State* lua, int table, sim::Hit& hit) {
  hit.damage = option_at(lua, table, "damage", count_at, 0, sim::kMaxHealth).value_or(0);
  hit.stun_ticks = option_at(lua, table, "stun", ticks_at).value_or(0);
  hit.knockback =
      option_at(lua, table, "knockback", velocity_at, hit.knockback).value_or(sim::Velocity{});
}

std::string_view name_of(sim::HitOutcome outcome) {
  constexpr std::array kHitOutcomes{"landed", "blocked", "dodged", "refused"};
  return kHitOutcomes[static_cast<std::size_t>(outcome)];
}

void push_hit(lua_State* lua, const sim::Hit& hit) {
  charge(lua, 30);
  lua_createtable(lua, 0, 10);
  set_field(lua, "attacker", hit.attacker);
  set_field(lua, "target", hit.target);
  if (!hit.ability.empty()) set_field(lua, "ability", hit.ability);
  set_field(lua, "ranged", hit.ranged);
  set_field(lua, "outcome", name_of(hit.outcome));
  set_field(lua, "killed", hit.killed);
  set_field(lua, "damage", hit.damage);
  set_field(lua, "knockback", hit.knockback);
  set_field(lua, "stun", push_seconds, hit.stun_ticks);
  set_field(lua, "attacker_stun", push_seconds, hit.attacker_stun_ticks);
}

/// Reads back what a handler may have changed in a table from `push_hit`.
sim::Hit edited_hit_at(lua_State* lua, int index, sim::Hit hit) {
  static constexpr std::string_view kHitFields[] = {
      "attacker", "target", "ability",   "ranged", "outcome",
      "killed",   "damage", "knockback", "stun",   "attacker_stun"};
  check_options(lua, index, kHitFields);
  read_effects(lua, index, hit);
  hit.attacker_stun_ticks = option_at(lua, index, "attacker_stun", ticks_at).value_or(0);
  return hit;
}

/// A script's own hit, with no target yet.
sim::Hit new_hit_at(lua_State* lua, int index) {
  static constexpr std::string_view kOptions[] = {"attacker", "ranged", "damage", "knockback",
                                                  "stun"};
  if (!lua_istable(lua, index)) reject(lua, index, "a hit, such as {damage = 10}");
  check_options(lua, index, kOptions);
  sim::Hit hit;
  read_effects(lua, index, hit);
  hit.ranged = option_at(lua, index, "ranged", truth_at).value_or(false);
  const auto attacker = option_at(lua, index, "attacker", handle_at, Class::kEntity);
  // A bomb still goes off when whoever threw it has left.
  if (attacker && world_of(lua).entities().alive(id_of(*attacker))) hit.attacker = id_of(*attacker);
  return hit;
}

int entity_hit(lua_State* lua) {
  sim::World& world = world_to_change(lua, kCostOfHit);
  const sim::EntityId target = own_id(lua);
  sim::Hit hit = new_hit_at(lua, 2);
  hit.target = target;
  return push_all(lua, name_of(sim::deal_hit(world, hit)));
}

constexpr luaL_Reg kCharacterMethods[] = {
    {"override_move", character_override_move},
    {"release_move", control_character<sim::release_move, 10>},
    {"override_actions", control_for_a_time<sim::override_actions, override_ticks_at>},
    {"release_actions", control_character<sim::release_actions, 10>},
    {"enter_state", character_enter_state},
    {"stun", control_for_a_time<sim::stun, ticks_at>},
    {"cooldown", character_cooldown},
    {"set_cooldown", character_set_cooldown},
    {"hit", entity_hit},
    {"respawn", control_character<sim::respawn, kCostOfRespawn>},
};

class ScriptedCharacters final : public sim::CharacterHooks {
 public:
  ScriptedCharacters(Context& context, std::vector<Handlers> by_kind)
      : context_{&context}, by_kind_{std::move(by_kind)} {}

  // If the handler fails, or leaves nonsense in the table, the hit stays as it was.
  bool hit(sim::World&, sim::Hit& hit) override {
    const Subject subject{*context_, hit.target, hit.attacker};
    bool refused = false;
    const auto arguments = [&](lua_State* lua) {
      push(lua, hit.target);
      push_hit(lua, hit);
      lua_copy(lua, -1, 1);
    };
    context_->call(handler_of(hit.target, "on_hit"), arguments, [&](lua_State* lua) {
      refused = is_false(lua, -1);
      if (!refused) hit = edited_hit_at(lua, 1, hit);
    });
    return !refused;
  }

  void struck(sim::World&, const sim::Hit& hit) override {
    const Subject subject{*context_, hit.attacker, hit.target};
    context_->call(handler_of(hit.attacker, "on_struck"), [&](lua_State* lua) {
      push(lua, hit.attacker);
      push_hit(lua, hit);
    });
  }

  bool died(sim::World&, sim::EntityId self, sim::EntityId killer) override {
    const Subject subject{*context_, self};
    return context_->lets_pass(handler_of(self, "on_died"), arguments_of(self, killer));
  }

  void respawned(sim::World&, sim::EntityId self) override {
    const Subject subject{*context_, self};
    context_->call(handler_of(self, "on_respawned"), arguments_of(self));
  }

  void state_changed(sim::World&, sim::EntityId self, sim::StateTrack track, std::string_view from,
                     std::string_view to) override {
    const Hook hook =
        track == sim::StateTrack::kMove ? Hook{"on_move_state"} : Hook{"on_action_state"};
    const Subject subject{*context_, self};
    context_->call(handler_of(self, hook), arguments_of(self, to, from));
  }

 private:
  /// Null if the entity is gone.
  [[nodiscard]] const Handler* handler_of(sim::EntityId id, Hook hook) const {
    const sim::Entity* entity = context_->world.find(id);
    if (entity == nullptr || entity->spec.kind >= by_kind_.size()) return nullptr;
    return by_kind_[entity->spec.kind][hook];
  }

  Context* context_;
  std::vector<Handlers> by_kind_;
};

}  // namespace

std::shared_ptr<sim::CharacterHooks> scripted_characters(Context& context,
                                                         std::vector<Handlers> by_kind) {
  return std::make_shared<ScriptedCharacters>(context, std::move(by_kind));
}

sim::EntityId own_character(lua_State* lua) {
  const sim::World& world = world_of(lua);
  const sim::EntityId id = own_id(lua);
  if (sim::is_character(world, id)) return id;
  raise(lua, {"a '", kind_of(world, id), "' is no character; check .is_character first"});
}

constexpr Members kCharacterMembers{kCharacterFields, kCharacterMethods};

}  // namespace sidestep::script::lua
