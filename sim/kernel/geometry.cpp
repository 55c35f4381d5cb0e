#include "sim/kernel/geometry.hpp"

namespace sidestep::sim {

Position Geometry::nearest_place(const EntitySpec& spec, const Position& position) const {
  if (!spec.tile_mover) return position;
  const Size tile = cell_size(position.level);
  const Point pixel = pixel_of(position);
  const Box cell = box_of(
      cell_of({pixel.x + (tile.width - 1) / 2, pixel.y + (tile.height - 1) / 2}, tile), tile);
  return {Fixed::from_pixels(cell.left), Fixed::from_pixels(cell.top), position.elevation,
          position.level};
}

TileKindId Geometry::tile_at(Cell cell, LevelId level) const {
  return game_->levels[level].map->contains(cell) ? 0 : kOutside;
}

const TileKind& Geometry::kind_of(const Tile& tile) const {
  static const TileKind outside;
  return tile.kind == kOutside ? outside : game_->levels[tile.level].map->kinds[tile.kind];
}

const TileKind& Geometry::kind_under(Point pixel, LevelId level) const {
  const Cell cell = cell_of(pixel, cell_size(level));
  return kind_of({cell, tile_at(cell, level), level});
}

bool Geometry::set_tile(const Tile& tile) {
  return tile.level < game_->levels.size() && tile.kind == 0 && tile_at(tile.cell, tile.level) == 0;
}

}  // namespace sidestep::sim
