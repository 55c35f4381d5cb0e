#pragma once

#include "sim/tiles/stepper.hpp"

namespace sidestep::sim {

/// The sidesteps after which a refused step forward would be allowed. Finding one moves nothing.
struct WayRound {
  Heading side = Heading::kNorth;
  int pixels = 0;
};

/// False if one was refused, or the move was cancelled on the way.
[[nodiscard]] bool take_sidesteps(Stepper& stepper, WayRound way);

/// The way that just one of the lips would take past obstacles that have this extent along the
/// step's leading edge. It may not be clear.
[[nodiscard]] std::optional<WayRound> way_past(Span extent, const Step& step, EdgeLips lips);

/// Past obstacles that reach no further along the mover's leading edge than one of its lips.
/// `lips_of` borrows those of another edge.
[[nodiscard]] std::optional<WayRound> way_round_corner(Stepper& stepper, Heading forward,
                                                       std::optional<Heading> lips_of = {});

/// Whether a wall refuses the step, at or beside a shape. A slanted wall that is cut into cells
/// has whole tiles among its shapes, and their corners are as much a part of its face.
[[nodiscard]] bool meets_slope(Stepper& stepper, Heading forward);

/// The shortest way to one side, within the mover's slope limit.
[[nodiscard]] std::optional<WayRound> way_along_slope(Stepper& stepper, Heading forward,
                                                      Heading side);

}  // namespace sidestep::sim
