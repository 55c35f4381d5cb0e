#include "sim/tiles/live_tiles.hpp"

#include <bit>

#include "sim/game/body_limits.hpp"

namespace sidestep::sim {

int tile_floor_under(const TileKind& kind, const Box& cell, const Box& whole,
                     std::span<const Box> boxes) {
  const Span along = span_of(cell, axis_of(kind.ramp.heading));
  const int side = along.high - along.low;
  int highest = kNoFloor;
  for_each_box(whole, boxes, [&](const Box& box) {
    if (!overlaps(box, cell)) return;
    const std::int64_t uphill = std::min(-gap_ahead(box, kind.ramp.heading, cell), side);
    highest =
        std::max(highest, kind.floor_height + static_cast<int>(kind.ramp.rise * uphill / side));
  });
  return highest;
}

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

int LiveTiles::highest_floor_under(const Box& whole, std::span<const Box> boxes) const {
  int highest = kNoFloor;
  for_each_in(whole, [&](const Tile& tile) {
    highest = std::max(highest, tile_floor_under(kind(tile.kind), box_of(tile.cell), whole, boxes));
  });
  return highest;
}

bool LiveTiles::is_on_floor_of(const Tile& tile, const Entity& entity) const {
  return whole_elevation(entity.position) <=
         tile_floor_under(kind(tile.kind), box_of(tile.cell), entity.box(), entity.spec.boxes);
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
