#pragma once

#include <cstdint>
#include <span>

#include "sim/characters/machine.hpp"
#include "sim/characters/tick.hpp"

// The parts of `play_tick`, in order, for whoever has something to do between them.
namespace sidestep::sim {

/// Gives the players their intents, and notes where every character is.
void begin_tick(World& world, std::span<const PlayerIntent> players);
/// A `decide` for each character, oldest first. They last until the next call.
[[nodiscard]] std::span<const Decision> decide_all(World& world);
/// Applies them, moves the solids, and then moves the characters.
void carry_out(World& world, std::span<const Decision> decisions);
/// Respawns, blows, projectiles and hooks, which a client leaves to the server; then `World::tick`.
TickReport finish_tick(World& world, std::span<const Decision> decisions);

}  // namespace sidestep::sim
