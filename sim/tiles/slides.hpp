#pragma once

#include <algorithm>
#include <cstdlib>

#include "sim/tiles/stepper.hpp"

namespace sidestep::sim {

/// One axis of a slide.
struct Leg {
  Heading heading = Heading::kNorth;
  bool has_lips = false;     ///< Even as a part of a diagonal.
  std::int64_t request = 0;  ///< The length asked for, as `Fixed::raw`.
  std::int64_t pixels = 0;   ///< The whole pixels to travel, with the remainder counted in.
  std::int64_t taken = 0;    ///< How many of those were travelled. Sidesteps do not count.

  [[nodiscard]] bool fell_short() const { return taken < pixels; }
  /// How much of what is left to try at once.
  [[nodiscard]] int stride() const {
    return static_cast<int>(std::min<std::int64_t>(pixels - taken, Stepper::kStride));
  }

  /// How far to look ahead along its axis. An idle one is asked about one pixel.
  [[nodiscard]] int reach() const {
    if (request == 0) return 0;
    return sign_of(heading) *
           static_cast<int>(std::clamp<std::int64_t>(pixels, 1, Stepper::kStride));
  }
};

struct Legs {
  Leg x;
  Leg y;

  [[nodiscard]] bool any_pixels() const { return x.pixels + y.pixels > 0; }
  [[nodiscard]] Point reach() const { return {x.reach(), y.reach()}; }
  [[nodiscard]] int most_taken() const { return static_cast<int>(std::max(x.taken, y.taken)); }
  [[nodiscard]] Outcome outcome() const {
    return x.fell_short() || y.fell_short() ? Outcome::kBlocked : Outcome::kDone;
  }
};

/// The parts of a stride that something stopped.
struct Stopped {
  bool x = false;
  bool y = false;
  bool up = false;
};

/// Only whole pixels of `by` count.
inline Position advanced(const Position& from, Offset by) {
  const auto along = [](Fixed start, Fixed distance) {
    return std::clamp(start + Fixed::from_pixels(distance.whole()), -kFarthestOnTiles,
                      kFarthestOnTiles);
  };
  return {along(from.x, by.x), along(from.y, by.y), from.elevation, from.level};
}

/// Adds the request to the remainder, and takes the whole pixels out of that.
inline Leg start_leg(Axis axis, Fixed request, Fixed& remainder,
                     std::optional<Axis> lip_axis = {}) {
  const std::int64_t total = remainder.raw + request.raw;
  remainder.raw = total % Fixed::kOne;
  return {heading_along(axis, request.raw > 0), lip_axis == axis, std::abs(request.raw),
          std::abs(total / Fixed::kOne)};
}

inline void note_last_axis(Motion& motion, Offset by) {
  if ((by.x == Fixed{}) == (by.y == Fixed{})) return;
  motion.last_axis = by.x != Fixed{} ? Axis::kHorizontal : Axis::kVertical;
}

/// Starts both, and fills in the move's `to`.
inline Legs start_legs(Entity& entity, MoveRecord& move, Offset by, std::optional<Axis> lip_axis) {
  note_last_axis(entity.motion, by);
  Offset& remainder = entity.motion.remainder;
  const Position to = advanced(move.from, {remainder.x + by.x, remainder.y + by.y});
  // g++ would copy the whole of it through the stack, and the processor stalls on that.
  move.to.x = to.x;
  move.to.y = to.y;
  move.to.elevation = to.elevation;
  move.to.level = to.level;
  return {start_leg(Axis::kHorizontal, by.x, remainder.x, lip_axis),
          start_leg(Axis::kVertical, by.y, remainder.y, lip_axis)};
}

inline void drop_blocked_remainders(Motion& motion, const Legs& legs) {
  if (legs.x.fell_short()) motion.remainder.x = {};
  if (legs.y.fell_short()) motion.remainder.y = {};
}

inline Axis first_axis(const Entity& entity) {
  if (entity.spec.bias == Bias::kLastAxis) return entity.motion.last_axis;
  return entity.spec.bias == Bias::kHorizontal ? Axis::kHorizontal : Axis::kVertical;
}

/// Slides straight or diagonally, and drops the remainder of a leg that falls short. There must be
/// some pixels to travel.
void slide_legs(Stepper& stepper, Legs& legs);

/// Slides along one axis, round corners and along slopes.
void slide_straight(Stepper& stepper, Leg& leg);

/// Slides along both axes. At a tie, `first` steps first.
void slide_diagonally(Stepper& stepper, Leg& first, Leg& second);

/// Slides a tile mover. `by` must be whole tiles.
MoveResult slide_by_tiles(Stepper& stepper, Offset by);

}  // namespace sidestep::sim
