#pragma once

#include "protocol/worlds/world_data.hpp"

namespace sidestep::protocol {

/// All of a game that anyone may fetch: what clients need to draw it and to predict their own
/// moves, and the custom properties that it names as public. Every id stays as it was. It
/// overwrites `tile_kinds`.
[[nodiscard]] sim::Game public_game(const sim::Game& game, PublicTileKinds& tile_kinds);

}  // namespace sidestep::protocol
