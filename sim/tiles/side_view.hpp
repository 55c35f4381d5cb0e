#pragma once

#include "sim/core/move.hpp"
#include "sim/tiles/slides.hpp"

// The ground of side-view worlds, in which up is north; see docs/side-view.md.
namespace sidestep::sim {

/// `stepper` is only asked.
[[nodiscard]] Contacts sense_from_the_side(Stepper& stepper, int wall_reach);

/// Carries out a stride's legs, across and then up or down, and says which were stopped.
[[nodiscard]] Stopped travel_from_the_side(Stepper& stepper, Legs& legs);

}  // namespace sidestep::sim
