#pragma once

#include <memory>

#include "tests/sim/board.hpp"

namespace sidestep::sim {

/// The movement rules, carried out one pixel at a time in the plainest way. It shares no movement
/// code with the engine, and gives every notice. It knows nothing of slopes or triggers.
std::unique_ptr<Board> make_reference_board(const TileMap& map, Referee& referee);

}  // namespace sidestep::sim
