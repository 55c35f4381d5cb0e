#pragma once

#include "sim/world/behaviour.hpp"

namespace sidestep::sim {

struct Engine;

/// Runs `Pushable` and `Pickup`. This follows the game's own hooks, which may already have made
/// the notice stale.
void run_ready_made(Engine& engine, Notice notice, const Contact& contact);

}  // namespace sidestep::sim
