#pragma once

#include "sim/behaviours/nearby.hpp"
#include "sim/behaviours/runner.hpp"
#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"

namespace sidestep::sim {

static_assert(kMaxPushChain < kMaxMoveDepth, "each push is a move inside the one before");

class PushableRunner : public Runner<&ReadyMade::pushable> {
 public:
  using Runner::Runner;

  void bumped(const Entity& pushed, const Pushable& pushable, const Contact& contact) {
    if (!contact.heading) return;
    const MoveRecord& move = *kernel_.chain.innermost();
    if (move.cancelled) return;
    // Each crate of a pile would push all the others.
    if (kernel_.work - kernel_.chain.work_before > kMaxWorkPerShove) return;
    const Heading heading = *contact.heading;
    const EntityId id = pushed.id;
    const Entity& pusher = kernel_.at(move.mover);

    // A pusher that is pushable itself is only in the row if something pushed it.
    int place_in_row = 1;
    const MoveRecord* first = &move;
    for (; first->interrupted && part_of(first->mover); first = first->interrupted) {
      if (first->interrupted->mover != first->mover) ++place_in_row;
    }
    const bool may_push =
        place_in_row > 1 || pushable.by.empty() || is_named(*kernel_.game, pusher, pushable.by);
    if (!may_push || place_in_row > pushable.chain) return;
    if (pushed.container || pushed.position.level != pusher.position.level) return;

    const int gap = std::max(gap_ahead(pusher.box(), heading, pushed.box()), 0);
    const Axis axis = axis_of(heading);
    const Offset left{move.to.x - pusher.position.x, move.to.y - pusher.position.y};
    auto distance = std::min<std::int64_t>(sign_of(heading) * left[axis].whole() - gap, kMaxPixel);
    distance = kernel_.geometry->push_distance(pushed, heading, distance);
    if (distance <= 0) return;
    Offset remainder = kernel_.chain.is_moving(id) ? Offset{} : pushed.motion.remainder;
    Fixed pace;
    if (pushed.spec.tile_mover) {
      if (const Entity* leader = kernel_.entities.find(first->mover)) pace = speed_of(leader->spec);
      const int side = side_along(kernel_.geometry->cell_size(pushed.position.level), heading);
      distance = (distance + side - 1) / side * side;
      remainder = {};
    }
    const MoveResult result =
        slide(kernel_, id, exactly(toward(heading, static_cast<int>(distance)), remainder));
    // It glides along with whoever pushes the row.
    if (pace > Fixed{} && result.moved > 0 && result.outcome != Outcome::kCancelled) {
      kernel_.at(id).motion.glide_ticks = ticks_to_cover(Fixed::from_pixels(result.moved), pace);
    }
  }
};

}  // namespace sidestep::sim
