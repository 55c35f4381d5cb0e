#include "sim/game/tile_map.hpp"

namespace sidestep::sim {

std::optional<TileKindId> TileMap::find_kind(std::string_view name) const {
  for (TileKindId id = 0; id < kinds.size(); ++id) {
    if (kinds[id].name == name) return id;
  }
  return std::nullopt;
}

Box TileMap::bounds() const {
  return box_at({first.column * tile.width, first.row * tile.height},
                {columns * tile.width, rows * tile.height});
}

bool TileMap::hits_wall(const Box& box) const {
  const Cell from = cell_of({box.left, box.top}, tile);
  const Cell to = cell_of({box.right - 1, box.bottom - 1}, tile);
  if (!contains(from) || !contains(to)) return true;
  for (int row = from.row; row <= to.row; ++row) {
    for (int column = from.column; column <= to.column; ++column) {
      const TileKind& kind = kind_at({column, row});
      if (!kind.solid) continue;
      if (!kind.shape) return true;
      const int x = column * tile.width;
      const int y = row * tile.height;
      const Box local{box.left - x, box.top - y, box.right - x, box.bottom - y};
      if (shapes[*kind.shape].count(local) > 0) return true;
    }
  }
  return false;
}

}  // namespace sidestep::sim
