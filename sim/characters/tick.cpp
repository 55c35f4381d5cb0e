#include "sim/characters/tick.hpp"

#include <utility>

#include "sim/characters/inside.hpp"
#include "sim/characters/phases.hpp"
#include "sim/core/aim.hpp"
#include "sim/players/steer.hpp"

namespace sidestep::sim {
namespace {

void take_stride_by_tiles(World& world, const Decision& decision) {
  steer(world, decision.entity, decision.stick, decision.speed);
  // Walking has turned it along an axis already.
  if (group_of(decision.next.action) == ActionGroup::kIdle || !decision.stride.facing) return;
  if (!world.entities().alive(decision.entity)) return;
  Motion motion = world.find(decision.entity)->motion;
  motion.facing = *decision.stride.facing;
  world.set_motion(decision.entity, motion);
}

void take_stride(World& world, const Decision& decision) {
  const EntityId id = decision.entity;
  if (!world.entities().alive(id)) return;
  const Entity& entity = *world.find(id);
  if (entity.spec.tile_mover) {
    take_stride_by_tiles(world, decision);
    return;
  }
  const auto& [step, gait, facing, lip_axis] = decision.stride;
  if (step == Velocity{} && facing.value_or(entity.motion.facing) == entity.motion.facing) return;
  if (step.x != Fixed{} && magnitude(step.x.raw) == magnitude(step.y.raw)) {
    line_up(world, entity, {signum(step.x.raw), signum(step.y.raw)});
  }

  const Travelled travelled = world.travel(id, decision.stride);
  if (travelled.left == step || travelled.outcome == Outcome::kCancelled) return;
  Actor* actor = living_actor(world, id);
  // A velocity that a notice has given it stands.
  if (!actor || actor->character.velocity != decision.next.velocity) return;
  Velocity& velocity = actor->character.velocity;
  const Velocity left = within_limits(travelled.left);
  for (Fixed Velocity::* part : {&Velocity::x, &Velocity::y, &Velocity::up}) {
    if (left.*part != step.*part) velocity.*part = left.*part;
  }
}

void tell_of_change(World& world, EntityId id, StateTrack track) {
  Actor* actor = living_actor(world, id);
  if (!actor) return;
  const bool moves = track == StateTrack::kMove;
  const std::size_t state = moves ? actor->character.move.index() : actor->character.action.index();
  const std::size_t told = moves ? actor->told_move.index() : actor->told_action.index();
  if (state == told) return;
  if (moves) {
    actor->told_move = which_state(actor->character.move);
  } else {
    actor->told_action = which_state(actor->character.action);
  }
  const auto names = moves ? move_state_names() : action_state_names();
  tell_hooks(world, [&](CharacterHooks& hooks) {
    hooks.state_changed(world, id, track, names[told], names[state]);
  });
}

}  // namespace

void begin_tick(World& world, std::span<const PlayerIntent> players) {
  Cast& cast = world.cast();
  for (const Entity& entity : world.entities()) {
    Actor* actor = cast.find(entity.id);
    if (actor && actor->intent_lapses) actor->intent = {};
  }
  for (const auto& [player, intent] : players) {
    if (Actor* actor = cast.find(player)) {
      actor->intent = intent;
      actor->intent_lapses = true;
    }
  }
  lengthen_trails(world);
}

std::span<const Decision> decide_all(World& world) {
  Cast& cast = world.cast();
  cast.decisions.clear();
  // Less than strides get, so that those who have decided can also move.
  WorkQueue queue{world.engine(), world.engine().turns.decisions, kUsualBudget / 4};
  for (const Entity& entity : world.entities()) {
    if (!cast.find(entity.id)) continue;
    const auto add_decision = [&] { cast.decisions.push_back(decide(world, entity.id)); };
    // A player's presses are good for this tick only.
    entity.spec.kind == kPlayerKind ? add_decision() : queue.serve(entity, add_decision);
  }
  return cast.decisions;
}

void carry_out(World& world, std::span<const Decision> decisions) {
  Cast& cast = world.cast();
  for (const Decision& decision : decisions) {
    Actor& actor = *cast.find(decision.entity);
    actor.character = decision.next;
    actor.intent.pressed = 0;
    if (!decision.strike) actor.struck.clear();
  }
  world.move_solids();
  Engine& engine = world.engine();
  CharacterQueues queues{engine, engine.turns.player_strides, engine.turns.npc_strides};
  for (const Decision& decision : decisions) {
    if (!world.entities().alive(decision.entity)) continue;
    queues.serve(*world.find(decision.entity), [&] {
      if (decision.use) world.use(decision.entity, {decision.use->x, decision.use->y});
      take_stride(world, decision);
    });
  }
}

TickReport finish_tick(World& world, std::span<const Decision> decisions) {
  see_to_the_dead(world, decisions);
  const std::uint32_t stale_claims = deal_blows(world, decisions);
  fly_projectiles(world);
  for (const Decision& decision : decisions) {
    tell_of_change(world, decision.entity, StateTrack::kMove);
    tell_of_change(world, decision.entity, StateTrack::kAction);
  }
  world.tick();
  Cast& cast = world.cast();
  cast.reported_hits.clear();
  std::swap(cast.hits, cast.reported_hits);
  return {cast.reported_hits, stale_claims};
}

TickReport play_tick(World& world, std::span<const PlayerIntent> players) {
  if (world.engine().notice_depth > 0) return {};
  begin_tick(world, players);
  const std::span<const Decision> decisions = decide_all(world);
  carry_out(world, decisions);
  return finish_tick(world, decisions);
}

}  // namespace sidestep::sim
