#pragma once

#include "sim/core/intent.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

/// One tick of a stick, for a program that has no use for states and `play_tick`: faces the entity
/// along the stick, and slides it.
///
/// `speed` is in pixels per tick at full tilt, and a diagonal is no faster. A stick within 15
/// degrees of an axis snaps to it, and one within 26 has its lips. A centred stick starts no move.
/// A tile mover goes one tile along the nearer axis, and then rests for as long as that would take
/// at `speed`. So call this every tick, even with a centred stick. A tile's pace scales it.
MoveResult steer(World& world, EntityId id, Stick stick, Fixed speed);

}  // namespace sidestep::sim
