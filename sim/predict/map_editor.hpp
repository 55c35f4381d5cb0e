#pragma once

#include "sim/game/game.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

/// Writes the tiles that a server has changed into a client's game. Bots share one, so the game
/// and each map are copied at their first change.
class MapEditor {
 public:
  /// The map must have the cell and the kind. True if `game` now has a new copy of that map.
  bool set(const Tile& tile, std::shared_ptr<const Game>& game) {
    if (!game_) game = game_ = std::make_shared<Game>(*game);
    maps_.resize(game_->levels.size());
    std::shared_ptr<const TileMap>& shown = game_->levels[tile.level].map;
    std::shared_ptr<TileMap>& own = maps_[tile.level];
    const bool is_first = !own;
    if (is_first) shown = own = std::make_shared<TileMap>(*shown);
    own->cells[own->index_of(tile.cell)] = tile.kind;
    return is_first;
  }

 private:
  std::shared_ptr<Game> game_;
  std::vector<std::shared_ptr<TileMap>> maps_;  ///< By level.
};

}  // namespace sidestep::sim
