#pragma once

#include <memory>
#include <vector>

#include "sim/game/game.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

/// Writes the tiles that a server has changed into a client's game. Bots share one, so the game
/// and each map are copied at their first change.
class MapEditor {
 public:
  /// The map must have the cell and the kind. True if `game` now has a new copy of that map.
  bool set(const Tile& tile, std::shared_ptr<const Game>& game);

 private:
  std::shared_ptr<Game> game_;
  std::vector<std::shared_ptr<TileMap>> maps_;  ///< By level.
};

}  // namespace sidestep::sim
