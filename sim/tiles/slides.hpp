#pragma once

#include <cstdint>

#include "sim/tiles/stepper.hpp"

namespace sidestep::sim {

/// One axis of a slide.
struct Leg {
  Heading heading = Heading::kNorth;
  std::int64_t request = 0;  ///< The length asked for, as `Fixed::raw`.
  std::int64_t pixels = 0;   ///< The whole pixels to travel, with the remainder counted in.
  std::int64_t taken = 0;    ///< How many of those were travelled. Sidesteps do not count.

  [[nodiscard]] bool fell_short() const { return taken < pixels; }
};

/// Slides along one axis, round corners and along slopes.
void slide_straight(Stepper& stepper, Leg& leg);

/// Slides along both axes. At a tie, `first` steps first.
void slide_diagonally(Stepper& stepper, Leg& first, Leg& second);

/// Slides a tile mover, whose legs must be whole tiles. Either may be of no length.
void slide_by_tiles(Stepper& stepper, Leg& first, Leg& second);

}  // namespace sidestep::sim
