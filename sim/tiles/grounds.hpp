#pragma once

#include "sim/tiles/slides.hpp"

// The grounds that have an up. To sense, the stepper is only asked. To travel is to carry out a
// stride's legs, and say which were stopped.
namespace sidestep::sim {

// Isometric worlds; see docs/heights.md.

[[nodiscard]] Contacts sense_on_heights(Stepper& stepper, int wall_reach);
[[nodiscard]] Stopped travel_on_heights(Stepper& stepper, Legs& legs, Fixed up);

// Side view, in which up is north; see docs/side-view.md. A stride goes across first.

[[nodiscard]] Contacts sense_from_the_side(Stepper& stepper, int wall_reach);
[[nodiscard]] Stopped travel_from_the_side(Stepper& stepper, Legs& legs);

}  // namespace sidestep::sim
