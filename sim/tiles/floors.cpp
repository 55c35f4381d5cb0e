#include "sim/tiles/floors.hpp"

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

int highest_floor_under(const LiveTiles& tiles, const Box& whole, std::span<const Box> boxes) {
  int highest = kNoFloor;
  tiles.for_each_in(whole, [&](const Tile& tile) {
    const Box cell = tiles.box_of(tile.cell);
    highest = std::max(highest, tile_floor_under(tiles.kind(tile.kind), cell, whole, boxes));
  });
  return highest;
}

bool is_on_floor_of(const LiveTiles& tiles, const Tile& tile, const Entity& entity) {
  const Box cell = tiles.box_of(tile.cell);
  return whole_elevation(entity.position) <=
         tile_floor_under(tiles.kind(tile.kind), cell, entity.box(), entity.spec.boxes);
}

}  // namespace sidestep::sim
