#pragma once

#include "sim/game/game.hpp"

namespace sidestep::protocol {

/// All of a game that anyone may fetch: what clients need to draw it and to predict their own
/// moves, and the custom properties that it names as public. Every id stays as it was.
[[nodiscard]] sim::Game public_game(const sim::Game& game);

/// The id that clients are given for each kind of tile. Kinds that differ only in private
/// properties are shown as one, or the cells would still tell which floor is the trap.
[[nodiscard]] std::vector<sim::TileKindId> public_tile_kinds(const sim::TileMap& map);

}  // namespace sidestep::protocol
