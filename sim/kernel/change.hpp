#pragma once

#include <optional>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// The guard on every change to what is where. Making one gives the echoes that the change could
/// overtake, and so may run hooks. Just before anything is altered, it must be committed, which has
/// the moves that are under way look around afresh.
class Change {
 public:
  /// Of what overtakes no notice, such as a spawn.
  explicit Change(Kernel& kernel) : kernel_{kernel} {}
  /// Of an entity's place or body.
  Change(Kernel& kernel, EntityId id, bool despawning = false) : kernel_{kernel}, id_{id} {
    if (!kernel.echoes_.empty()) kernel.give_echoes_of(id, despawning);
  }
  /// Of a cell's tile.
  Change(Kernel& kernel, const Tile& replaced) : kernel_{kernel} {
    kernel.give_echoes_of(replaced);
  }

  /// Null if it is gone.
  [[nodiscard]] Entity* entity() const { return kernel_.living(id_); }

  void commit() const { ++kernel_.revision_; }

  /// Commits a spawn, a resize or a tile change, unless the notices under way have made too many.
  [[nodiscard]] bool admit() const {
    if (kernel_.is_in_notice()) {
      if (kernel_.notice_depth_ >= kMaxChangeDepth || kernel_.changes_ >= kMaxChangesPerNotice) {
        ++kernel_.refusals.changes;
        return false;
      }
      ++kernel_.changes_;
    }
    commit();
    kernel_.work_of_despawns = 0;
    return true;
  }

  /// Commits a move of the entity, which must be there, and keeps it on the chain while
  /// `travel(record)` carries it out.
  template <class Travel>
  MoveResult run_move(MoveKind kind, std::optional<Facing> facing, Travel travel) const {
    MoveChain& chain = kernel_.chain;
    if (!chain.has_room()) {
      ++kernel_.refusals.moves;
      return {Outcome::kRefused};
    }
    commit();
    kernel_.work_of_despawns = 0;
    Entity& mover = kernel_.at(id_);
    if (chain.cancel(id_)) mover.motion.remainder = {};

    MoveRecord& record = chain.push(id_);
    if (record.depth == 1) {
      chain.work_before = kernel_.work;
      if (kernel_.tile_contact_ == nullptr) ++kernel_.cause_;
    }
    record.kind = kind;
    record.from = mover.position;
    record.from_container = mover.container;
    record.to_container = mover.container;
    record.old_facing = mover.motion.facing;
    record.new_facing = mover.motion.facing = facing.value_or(record.old_facing);
    const std::size_t traced = chain.trace ? chain.trace->size() : 0;
    if (chain.trace) {
      chain.trace->push_back({id_, mover.born, mover.spec.bound_offset, kind, record.from});
    }
    MoveResult result = travel(record);
    if (record.cancelled) result.outcome = Outcome::kCancelled;
    if (chain.trace) {
      TracedMove& move = (*chain.trace)[traced];
      move.to = record.to;
      move.depth = record.depth;
      move.result = result;
    }
    chain.pop();
    return result;
  }

 private:
  Kernel& kernel_;
  EntityId id_;
};

}  // namespace sidestep::sim
