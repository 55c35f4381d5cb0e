#pragma once

#include <span>

#include "sim/characters/machine.hpp"
#include "sim/characters/tick.hpp"

// `play_tick` is `begin_tick`, then `decide` for each character, and then `finish_tick`. A program
// that runs the handlers itself, as on several threads, calls these.
namespace sidestep::sim {

void begin_tick(World& world, std::span<const PlayerIntent> players);
/// Takes one decision for each character, oldest first.
TickReport finish_tick(World& world, std::span<const Decision> decisions,
                       Authority authority = Authority::kServer);

}  // namespace sidestep::sim
