#include "sim/tiles/live_tiles.hpp"

#include <algorithm>
#include <bit>

#include "sim/core/boxes.hpp"

namespace sidestep::sim {
namespace {

constexpr bool comes_before(Cell a, Cell b) {
  return a.row != b.row ? a.row < b.row : a.column < b.column;
}

/// Where the cell is in a sorted list, or would be.
auto place_in(auto& tiles, Cell cell) {
  return std::ranges::lower_bound(tiles, cell, comes_before, &Tile::cell);
}

void put(std::vector<Tile>& tiles, const Tile& tile) {
  const auto place = place_in(tiles, tile.cell);
  if (place != tiles.end() && place->cell == tile.cell) {
    *place = tile;
  } else {
    tiles.insert(place, tile);
  }
}

}  // namespace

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
  const auto place = place_in(overlay_, cell);
  if (place != overlay_.end() && place->cell == cell) return place->kind;
  return map_->cells[map_->index_of(cell)];
}

bool LiveTiles::hits_wall(const Box& box, LayerSet mask) const {
  if (!holds(map_->bounds(), box)) return true;
  bool hit = false;
  for_each_in(box, [&](const Tile& tile) {
    const TileKind& ground = kind(tile.kind);
    if (hit || !ground.solid || (ground.layers & mask) == 0) return;
    const Shape* shape = shape_of(ground);
    const Box cell = box_of(tile.cell, map_->tile);
    hit = !shape || shape->count(shifted(box, {-cell.left, -cell.top})) > 0;
  });
  return hit;
}

void LiveTiles::set(const Tile& tile) {
  put(changes_, tile);
  put(overlay_, tile);
  if (tile.kind == map_->cells[map_->index_of(tile.cell)]) {
    overlay_.erase(place_in(overlay_, tile.cell));
  }
}

void LiveTiles::restore(std::span<const Tile> overlay) {
  const std::vector<Tile> before = std::exchange(overlay_, {overlay.begin(), overlay.end()});
  // Whoever follows this world's changes must hear of those that restoring makes.
  for (const Tile& tile : before) put(changes_, {tile.cell, at(tile.cell), level_});
  for (const Tile& tile : overlay_) put(changes_, tile);
}

}  // namespace sidestep::sim
