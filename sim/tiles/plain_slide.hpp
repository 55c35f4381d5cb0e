#pragma once

#include "sim/tiles/slides.hpp"

namespace sidestep::sim {

/// A short cut for `slide_legs` that most slides can take: those that are short, and meet only
/// `PlainWalls`. False, with nothing changed, for any other. There must be some pixels to travel.
///
/// It must end as a `Stepper` would, and count the same work, since budgets decide who moves.
[[nodiscard]] bool try_plain_slide(Kernel& kernel, Entity& mover, Legs& legs,
                                   Gait gait = Gait::kWalk);

}  // namespace sidestep::sim
