#pragma once

#include "sim/kernel/state.hpp"
#include "sim/sectors/room/specials.hpp"

namespace sidestep::sim {

struct Kernel;

/// Starts the door, lift or floor that the special describes. False if the sector is moving
/// already.
bool start_plane(Kernel& kernel, Sector sector, const Special& special);

/// Moves the sector's floor or ceiling, and the bodies on it, unless one is in the way.
void move_plane_one_tick(Kernel& kernel, Sector sector);

}  // namespace sidestep::sim
