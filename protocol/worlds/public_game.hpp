#pragma once

#include "sim/game/game.hpp"

namespace sidestep::protocol {

/// All of a game that anyone may fetch: what clients need to draw it and to predict their own
/// moves, and the custom properties that it names as public. Every id stays as it was.
[[nodiscard]] sim::Game public_game(const sim::Game& game);

}  // namespace sidestep::protocol
