#include "sim/predict/map_editor.hpp"

namespace sidestep::sim {

bool MapEditor::set(const Tile& tile, std::shared_ptr<const Game>& game) {
  if (!game_) game = game_ = std::make_shared<Game>(*game);
  maps_.resize(game_->levels.size());
  std::shared_ptr<const TileMap>& shown = game_->levels[tile.level].map;
  std::shared_ptr<TileMap>& own = maps_[tile.level];
  const bool is_first = !own;
  if (is_first) shown = own = std::make_shared<TileMap>(*shown);
  own->cells[own->index_of(tile.cell)] = tile.kind;
  return is_first;
}

}  // namespace sidestep::sim
