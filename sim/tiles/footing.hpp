#pragma once

#include <array>

#include "sim/tiles/stepper.hpp"
#include "sim/world/ground.hpp"

// What is under a body's feet, in side view and on heights alike. These only ask the stepper.
namespace sidestep::sim {

inline constexpr std::array kHeadings{Heading::kNorth, Heading::kSouth, Heading::kEast,
                                      Heading::kWest};

[[nodiscard]] inline bool is_held_up(Stepper& stepper) {
  return !stepper.allows(stepper.step_up(-1));
}

/// Fills in `floor`, `one_way`, `grip` and `standing_on`.
[[nodiscard]] Contacts feel_footing(Stepper& stepper);

/// Whether its gait is `kDrop`, and that is all that lets it go down from here.
[[nodiscard]] bool is_dropping_through(Stepper& stepper);

}  // namespace sidestep::sim
