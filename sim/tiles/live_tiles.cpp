#include "sim/tiles/live_tiles.hpp"

#include <bit>

#include "sim/core/boxes.hpp"

namespace sidestep::sim {

LiveTiles::LiveTiles(const TileMap& map, LevelId level) : map_{&map}, level_{level} {
  if (!map.kinds.empty()) {
    const TileKind& ground = map.kinds[0];
    plain_ground_ = !ground.solid && (ground.no_entry.bits | ground.no_exit.bits) == 0 &&
                    !ground.one_way_top && !ground.ladder &&
                    std::holds_alternative<std::monostate>(ground.behaviour);
  }
  const auto side = static_cast<unsigned>(map_->tile.width);
  if (map_->tile.width == map_->tile.height && std::has_single_bit(side)) {
    square_bits_ = std::countr_zero(side);
  }
}

TileKindId LiveTiles::through_overlay(Cell cell) const {
  const Tile* changed = overlay_.find(cell);
  return changed != nullptr ? changed->kind : map_->cells[map_->index_of(cell)];
}

bool LiveTiles::hits_wall(const Box& box, LayerSet mask) const {
  if (!holds(map_->bounds(), box)) return true;
  bool hit = false;
  for_each_in(box, [&](const Tile& tile) {
    const TileKind& ground = kind(tile.kind);
    if (hit || !ground.solid || (ground.layers & mask) == 0) return;
    const Shape* shape = shape_of(ground);
    const Box cell = box_of(tile.cell);
    hit = !shape || shape->count(shifted(box, {-cell.left, -cell.top})) > 0;
  });
  return hit;
}

void LiveTiles::set(const Tile& tile) {
  changes_.put(tile);
  if (tile.kind == map_->cells[map_->index_of(tile.cell)]) {
    overlay_.erase(tile.cell);
  } else {
    overlay_.put(tile);
  }
}

void LiveTiles::restore(std::span<const Tile> overlay) {
  std::vector<Tile> before;
  std::exchange(overlay_, {}).append_to(before);
  // Whoever follows this world's changes must hear of those that restoring makes.
  for (const Tile& tile : before) changes_.put({tile.cell, at(tile.cell), level_});
  for (const Tile& tile : overlay) {
    overlay_.put(tile);
    changes_.put(tile);
  }
}

}  // namespace sidestep::sim
