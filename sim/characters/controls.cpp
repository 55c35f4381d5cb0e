#include "sim/characters/controls.hpp"

#include <algorithm>
#include <utility>

#include "sim/characters/inside.hpp"

namespace sidestep::sim {
namespace {

template <class Change>
bool change_character(World& world, EntityId id, Change change) {
  Actor* actor = living_actor(world, id);
  if (actor) change(actor->character);
  return actor != nullptr;
}

template <class... States>
bool enter_by_name(std::variant<States...>& track, std::string_view name) {
  return ((States::kName == name && (track = States{}, true)) || ...);
}

}  // namespace

Velocity fitted(const World& world, Velocity velocity) {
  velocity = within_limits(velocity);
  const WorldKind kind = world.game().kind;
  if (kind == WorldKind::kTopDown) return {velocity.x, velocity.y, {}};
  if (kind == WorldKind::kSideView)
    return within_limits({velocity.x, {}, velocity.up - velocity.y});
  return velocity;
}

bool is_character(const World& world, EntityId id) {
  return world.entities().alive(id) && world.cast().find(id) != nullptr;
}

std::optional<Condition> condition_of(const World& world, EntityId id) {
  if (!is_character(world, id)) return std::nullopt;
  const Actor& actor = *world.cast().find(id);
  return Condition{actor.character.velocity, actor.intent,
                   actor.character.move_override.has_value(),
                   actor.character.action_override.has_value()};
}

bool set_intent(World& world, EntityId id, const Intent& intent) {
  Actor* actor = living_actor(world, id);
  if (!actor) return false;
  actor->intent = intent;
  actor->intent_lapses = false;
  return true;
}

bool set_velocity(World& world, EntityId id, Velocity velocity) {
  return change_character(world, id, [&](Character& character) {
    character.velocity = fitted(world, velocity);
    // Or a late jump could cut a launch short.
    if (character.velocity.up > Fixed{}) character.grace.coyote = 0;
  });
}

bool override_move(World& world, EntityId id, const MoveOverride& with) {
  return set_velocity(world, id, with.velocity) &&
         change_character(world, id, [&](Character& character) {
           character.move_override = {character.velocity, with.ticks, with.falls};
         });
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
  Actor* actor = living_actor(world, id);
  if (!actor || actor->character.health == 0) return false;
  if (enter_by_name(actor->character.move, name)) return true;
  if (!enter_by_name(actor->character.action, name)) return false;
  actor->struck.clear();
  return true;
}

bool stun(World& world, EntityId id, Ticks ticks) {
  return change_character(world, id, [&](Character& character) {
    const auto* under_way = std::get_if<states::Stunned>(&character.action);
    if (ticks > (under_way ? under_way->ticks_left : 0)) character.action = states::Stunned{ticks};
  });
}

}  // namespace sidestep::sim
