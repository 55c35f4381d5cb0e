#pragma once

#include "sim/sectors/room/sector_state.hpp"
#include "sim/sectors/room/specials.hpp"

namespace sidestep::sim {

struct Engine;

/// Starts the door, lift or floor that the special describes. False if the sector is moving
/// already.
bool start_plane(Engine& engine, Sector sector, const Special& special);

/// Moves the sector's floor or ceiling, and the bodies on it, unless one is in the way.
void move_plane_one_tick(Engine& engine, Sector sector);

}  // namespace sidestep::sim
