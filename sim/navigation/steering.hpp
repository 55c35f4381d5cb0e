#pragma once

#include "sim/core/entity.hpp"
#include "sim/core/intent.hpp"
#include "sim/core/move.hpp"

namespace sidestep::sim {

class Walks;
struct Kernel;

/// See sim/players/steer.hpp.
MoveResult steer(Kernel& kernel, Walks& walks, EntityId id, Stick stick, Fixed speed);

/// The velocity that `steer` gives for a stick that is within its range.
[[nodiscard]] Offset velocity_of(Point tilt, Fixed speed);

}  // namespace sidestep::sim
