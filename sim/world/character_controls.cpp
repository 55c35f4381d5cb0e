#include "sim/characters/controls.hpp"
#include "sim/characters/state_names.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

template <class Change>
bool change_character(World& world, EntityId id, Change change) {
  Actor* actor = world.parts().characters.living(id);
  if (actor) change(actor->character);
  return actor != nullptr;
}

}  // namespace

bool is_character(const World& world, EntityId id) {
  return world.entities().alive(id) && world.parts().characters.find(id) != nullptr;
}

std::optional<Condition> condition_of(const World& world, EntityId id) {
  if (!is_character(world, id)) return std::nullopt;
  const Actor& actor = *world.parts().characters.find(id);
  return Condition{actor.character.velocity, actor.intent,
                   actor.character.move_override.has_value(),
                   actor.character.action_override.has_value(), actor.character.cooldowns};
}

bool set_intent(World& world, EntityId id, const Intent& intent) {
  Actor* actor = world.parts().characters.living(id);
  if (!actor) return false;
  actor->intent = intent;
  actor->intent_lapses = false;
  return true;
}

bool set_velocity(World& world, EntityId id, Velocity velocity) {
  return set_velocity(world.parts().characters, id, velocity);
}

bool override_move(World& world, EntityId id, const MoveOverride& with) {
  return override_move(world.parts().characters, id, with);
}

bool release_move(World& world, EntityId id) {
  return change_character(world, id, [](Character& character) { character.move_override.reset(); });
}

bool override_actions(World& world, EntityId id, Ticks ticks) {
  return change_character(world, id, [&](Character& character) {
    if (group_of(character.action) != ActionGroup::kStunned) character.action = {};
    character.action_override = ticks;
  });
}

bool release_actions(World& world, EntityId id) {
  return change_character(world, id,
                          [](Character& character) { character.action_override.reset(); });
}

bool enter_state(World& world, EntityId id, std::string_view name) {
  Actor* actor = world.parts().characters.living(id);
  if (!actor || actor->character.health == 0) return false;
  const auto track = put_in_state(world.parts().kernel, actor->character, name);
  if (track == StateTrack::kAction) actor->struck.clear();
  return track.has_value();
}

bool stun(World& world, EntityId id, Ticks ticks) {
  return stun(world.parts().characters, id, ticks);
}

bool set_cooldown(World& world, EntityId id, Ability ability, Ticks ticks) {
  return change_character(world, id,
                          [&](Character& character) { character.cooldowns[ability] = ticks; });
}

HitOutcome deal_hit(World& world, const Hit& hit) {
  return deal_hit(world.parts().characters, hit);
}

bool set_health(World& world, EntityId id, int health, EntityId killer) {
  return set_health(world.parts().characters, id, health, killer);
}

bool set_max_health(World& world, EntityId id, int max_health) {
  return set_max_health(world.parts().characters, id, max_health);
}

bool respawn(World& world, EntityId id) { return respawn(world.parts().characters, id); }

void keep_trails(World& world) { keep_trails(world.parts().characters); }

Appearance appearance_of(const World& world, EntityId id) {
  const Actor* actor = world.parts().characters.find(id);
  if (!actor) return {};
  const Character& character = actor->character;
  const bool aims = character.action.index() != 0 && character.health > 0;
  return {
      .move = number_of_state(world.parts().kernel, StateTrack::kMove, character.move),
      .action = number_of_state(world.parts().kernel, StateTrack::kAction, character.action),
      .stage = static_cast<std::uint8_t>(stage_of(character.action)),
      .aim = static_cast<std::uint16_t>(aims ? actor->intent.aim : 0),
      .health = character.health,
      .max_health = max_health_of(character, *world.game().tuning_of(world.find(id)->spec.kind))};
}

}  // namespace sidestep::sim
