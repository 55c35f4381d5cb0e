#pragma once

#include "sim/core/move.hpp"
#include "sim/tiles/slides.hpp"

// The ground of isometric worlds; see docs/heights.md.
namespace sidestep::sim {

/// `stepper` is only asked.
[[nodiscard]] Contacts sense_on_heights(Stepper& stepper, int wall_reach);

/// Carries out a stride's legs, and says which were stopped.
[[nodiscard]] Stopped travel_on_heights(Stepper& stepper, Legs& legs, Fixed up);

}  // namespace sidestep::sim
