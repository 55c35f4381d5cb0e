#include <utility>

#include "sim/characters/combat.hpp"
#include "sim/characters/state_names.hpp"
#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"

namespace sidestep::sim {
namespace {

void take_stride_by_tiles(Characters& characters, const Decision& decision) {
  characters.walks.steer(decision.entity, decision.stick, decision.speed);
  // Walking has turned it along an axis already.
  if (group_of(decision.next.action) == ActionGroup::kIdle || !decision.stride.facing) return;
  Entity* entity = characters.kernel.living(decision.entity);
  if (entity) entity->motion.facing = *decision.stride.facing;
}

void take_stride(Characters& characters, const Decision& decision) {
  Kernel& kernel = characters.kernel;
  const EntityId id = decision.entity;
  if (!kernel.entities.alive(id)) return;
  const Entity& entity = kernel.at(id);
  if (entity.spec.tile_mover) return take_stride_by_tiles(characters, decision);
  const auto& [step, gait, facing, lip_axis] = decision.stride;
  if (step == Velocity{} && facing.value_or(entity.motion.facing) == entity.motion.facing) return;
  if (step.x != Fixed{} && magnitude(step.x.raw) == magnitude(step.y.raw)) {
    line_up(kernel, id, {signum(step.x.raw), signum(step.y.raw)});
  }

  const Travelled travelled = kernel.geometry->travel(id, decision.stride);
  if (travelled.left == step || travelled.outcome == Outcome::kCancelled) return;
  Actor* actor = characters.living(id);
  // A velocity that a notice has given it stands.
  if (!actor || actor->character.velocity != decision.next.velocity) return;
  Velocity& velocity = actor->character.velocity;
  const Velocity left = within_limits(travelled.left);
  for (Fixed Velocity::* part : {&Velocity::x, &Velocity::y, &Velocity::up}) {
    if (left.*part != step.*part) velocity.*part = left.*part;
  }
}

template <class States, class Tags>
void tell_of_change(Characters& characters, EntityId id, StateTrack track,
                    States Character::* current, Tags Actor::* told) {
  Kernel& kernel = characters.kernel;
  Actor* actor = characters.living(id);
  if (!actor) return;
  const States& state = actor->character.*current;
  if (state.index() == (actor->*told).index() && !scripted_id_of(state)) return;
  const Tags to = which_state(state);
  const Tags from = std::exchange(actor->*told, to);
  if (from == to) return;
  tell_hooks(kernel, [&](CharacterHooks& hooks) {
    hooks.state_changed(*kernel.world, id, track, name_of_state(kernel, track, from),
                        name_of_state(kernel, track, to));
  });
}

}  // namespace

Velocity fitted(const Kernel& kernel, Velocity velocity) {
  velocity = within_limits(velocity);
  const WorldKind kind = kernel.game->kind;
  if (kind == WorldKind::kTopDown) return {velocity.x, velocity.y, {}};
  if (kind == WorldKind::kSideView)
    return within_limits({velocity.x, {}, velocity.up - velocity.y});
  return velocity;
}

bool set_velocity(Characters& characters, EntityId id, Velocity velocity) {
  Actor* actor = characters.living(id);
  if (!actor) return false;
  actor->character.velocity = fitted(characters.kernel, velocity);
  // Or a late jump could cut a launch short.
  if (actor->character.velocity.up > Fixed{}) actor->character.grace.coyote = 0;
  return true;
}

bool override_move(Characters& characters, EntityId id, const MoveOverride& with) {
  if (!set_velocity(characters, id, with.velocity)) return false;
  Character& character = characters.find(id)->character;
  character.move_override = {character.velocity, with.ticks, with.falls};
  return true;
}

void take_intents(Characters& characters, std::span<const PlayerIntent> players) {
  for (const Entity& entity : characters.kernel.entities) {
    Actor* actor = characters.find(entity.id);
    if (actor && actor->intent_lapses) actor->intent = {};
  }
  for (const auto& [player, intent] : players) {
    if (Actor* actor = characters.find(player)) {
      actor->intent = intent;
      actor->intent_lapses = true;
    }
  }
}

void decide_all(Characters& characters) {
  Kernel& kernel = characters.kernel;
  characters.decisions.clear();
  // Less than strides get, so that those who have decided can also move.
  WorkQueue queue{kernel, kernel.turns.decisions, kUsualBudget / 4};
  for (const Entity& entity : kernel.entities) {
    if (!characters.find(entity.id) || characters.is_bystander(entity.id)) continue;
    const auto add_decision = [&] {
      characters.decisions.push_back(decide(characters, entity.id));
    };
    // A player's presses are good for this tick only.
    entity.spec.kind == kPlayerKind ? add_decision() : queue.serve(entity, add_decision);
  }
}

void apply_decisions(Characters& characters) {
  for (const Decision& decision : characters.decisions) {
    Actor& actor = *characters.find(decision.entity);
    actor.character = decision.next;
    actor.intent.pressed = 0;
    if (!decision.strike) actor.struck.clear();
  }
}

void take_strides(Characters& characters) {
  Kernel& kernel = characters.kernel;
  CharacterQueues queues{kernel, kernel.turns.player_strides, kernel.turns.npc_strides};
  for (const Decision& decision : characters.decisions) {
    if (!kernel.entities.alive(decision.entity)) continue;
    queues.serve(kernel.at(decision.entity), [&] {
      if (decision.use) kernel.geometry->use(decision.entity, {decision.use->x, decision.use->y});
      take_stride(characters, decision);
    });
  }
}

void tell_of_state_changes(Characters& characters) {
  for (const Decision& decision : characters.decisions) {
    tell_of_change(characters, decision.entity, StateTrack::kMove, &Character::move,
                   &Actor::told_move);
    tell_of_change(characters, decision.entity, StateTrack::kAction, &Character::action,
                   &Actor::told_action);
  }
}

TickReport take_report(Characters& characters) {
  characters.reported_hits.clear();
  std::swap(characters.hits, characters.reported_hits);
  characters.reported_spawns.clear();
  std::swap(characters.spawns, characters.reported_spawns);
  return {characters.reported_hits, std::exchange(characters.stale_claims, 0),
          characters.reported_spawns};
}

}  // namespace sidestep::sim
