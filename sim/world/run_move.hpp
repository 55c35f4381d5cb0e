#pragma once

#include <cstddef>
#include <optional>

#include "sim/world/engine.hpp"

namespace sidestep::sim {

/// The mover, once nothing more can happen to it before its move starts. Null if it is gone.
inline Entity* ready_mover(Engine& engine, EntityId id) {
  engine.before_moving(id);
  return engine.entities.alive(id) ? &engine.entities.at(id.slot) : nullptr;
}

/// Puts a move on the chain while `travel(record)` carries it out.
template <class Travel>
MoveResult run_move(Engine& engine, Entity& entity, MoveKind kind, std::optional<Facing> facing,
                    Travel travel) {
  if (!engine.chain.has_room()) {
    ++engine.refusals.moves;
    return {Outcome::kRefused};
  }
  ++engine.revision;
  engine.work_of_despawns = 0;
  if (engine.chain.cancel(entity.id)) entity.motion.remainder = {};

  MoveRecord& record = engine.chain.push(entity.id);
  if (record.depth == 1) {
    engine.work_before_move = engine.work;
    if (engine.tile_contact == nullptr) engine.hazards_met.clear();
  }
  record.kind = kind;
  record.from = entity.position;
  record.from_container = record.to_container = entity.container;
  record.old_facing = entity.motion.facing;
  record.new_facing = entity.motion.facing = facing.value_or(record.old_facing);
  const std::size_t traced = engine.trace ? engine.trace->size() : 0;
  if (engine.trace) {
    engine.trace->push_back({entity.id, entity.born, entity.spec.bound_offset, kind, record.from});
  }
  MoveResult result = travel(record);
  if (record.cancelled) result.outcome = Outcome::kCancelled;
  if (engine.trace) {
    TracedMove& move = (*engine.trace)[traced];
    move.to = record.to;
    move.depth = record.depth;
    move.result = result;
  }
  engine.chain.pop();
  return result;
}

}  // namespace sidestep::sim
