#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "sim/core/move.hpp"
#include "sim/kernel/work.hpp"

namespace sidestep::sim {

/// The moves that are under way, outermost first.
class MoveChain {
 public:
  [[nodiscard]] bool has_room() const {
    return depth_ == 0 || (depth_ < kMaxMoveDepth && started_ < kMaxMovesPerChain);
  }

  [[nodiscard]] const MoveRecord* innermost() const {
    return depth_ > 0 ? &moves_[depth_ - 1] : nullptr;
  }

  [[nodiscard]] bool is_moving(EntityId mover) const {
    return std::ranges::count(std::span{moves_}.first(depth_), mover, &MoveRecord::mover) > 0;
  }

  /// Cancels every move of this entity, and says whether there was one.
  bool cancel(EntityId mover) {
    bool found = false;
    for (MoveRecord& move : std::span{moves_}.first(depth_)) {
      if (move.mover == mover) found = move.cancelled = true;
    }
    return found;
  }

  /// There must be room. The caller fills in what the chain cannot know.
  MoveRecord& push(EntityId mover) {
    started_ = depth_ == 0 ? 1 : started_ + 1;
    MoveRecord& move = moves_[depth_];
    move.mover = mover;
    move.interrupted = innermost();
    move.depth = ++depth_;
    move.cancelled = false;
    return move;
  }

  void pop() { --depth_; }

  Work work_before = 0;                          ///< When the outermost move began.
  std::optional<std::vector<TracedMove>> trace;  ///< Only while moves are being traced.

 private:
  std::array<MoveRecord, kMaxMoveDepth> moves_;
  int depth_ = 0;
  int started_ = 0;
};

}  // namespace sidestep::sim
