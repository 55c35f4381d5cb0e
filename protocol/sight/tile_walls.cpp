#include "protocol/sight/tile_walls.hpp"

#include <algorithm>

namespace sidestep::protocol {
namespace {

/// `is_wall` takes a box of one pixel, which counts from the cell's corner.
void close_parts(TileWalls::Kind& kind, sim::Size tile, auto is_wall) {
  constexpr int kParts = TileWalls::kParts;
  for (int column = 0; column < kParts; ++column) {
    for (int row = 0; row < kParts; ++row) {
      const sim::Point middle{(2 * column + 1) * tile.width / (2 * kParts),
                              (2 * row + 1) * tile.height / (2 * kParts)};
      if (!is_wall(sim::box_at(middle, {1, 1}))) continue;
      kind.open[0] &= static_cast<std::uint16_t>(~(1U << (column * kParts + row)));
      kind.open[1] &= static_cast<std::uint16_t>(~(1U << (row * kParts + column)));
    }
  }
}

}  // namespace

TileWalls::TileWalls(const sim::TileMap& map) : map_{&map} {
  for (const sim::TileKind& tile : map.kinds) {
    Kind kind{.floor = tile.floor_height};
    if (tile.solid && (tile.layers & sim::kDefaultLayer) != 0) {
      close_parts(kind, map.tile, [&](const sim::Box& pixel) {
        return !tile.shape || map.shapes[*tile.shape].count(pixel) > 0;
      });
    }
    add(kind);
  }
  for (std::vector<std::uint64_t>& words : open_cells_) words.resize(map.cells.size() / 64 + 2);
  for (int row = 0; row < map.rows; ++row) {
    rows_.push_back(&map.cells[map.index_of({map.first.column, map.first.row + row})]);
    for (int column = 0; column < map.columns; ++column) note_if_open(column, row);
  }
}

void TileWalls::add(const Kind& kind) {
  kinds_.push_back(kind);
  has_partial_walls_ |= kind.open[0] != 0 && kind.open[0] != kAllParts;
  has_floors_ |= kind.floor != 0;
}

void TileWalls::note_if_open(int column, int row) {
  const std::uint64_t open = at(column, row).open[0] != 0 ? 1 : 0;
  const auto note = [open](std::vector<std::uint64_t>& words, std::size_t bit) {
    words[bit / 64] = (words[bit / 64] & ~(std::uint64_t{1} << bit % 64)) | open << bit % 64;
  };
  note(open_cells_[0], static_cast<std::size_t>(column) * map_->rows + row);
  note(open_cells_[1], static_cast<std::size_t>(row) * map_->columns + column);
}

bool TileWalls::is_wall(sim::Point pixel) const {
  const sim::Size tile = map_->tile;
  const sim::Cell cell = sim::cell_of(pixel, tile);
  if (!map_->contains(cell)) return false;
  const Kind& kind = at(cell.column - map_->first.column, cell.row - map_->first.row);
  if (kind.open[0] == kAllParts) return false;
  const int column = (pixel.x - cell.column * tile.width) * kParts / tile.width;
  const int row = (pixel.y - cell.row * tile.height) * kParts / tile.height;
  return (kind.open[0] >> (column * kParts + row) & 1) == 0;
}

void TileWalls::set(sim::Cell cell, sim::TileKindId kind, std::span<const sim::Box> doors) {
  if (!doors.empty()) {
    const sim::Box place = sim::box_of(cell, map_->tile);
    Kind shut = kinds_[kind];
    close_parts(shut, map_->tile, [&](const sim::Box& pixel) {
      const sim::Box on_map = sim::shifted(pixel, {place.left, place.top});
      return std::ranges::any_of(doors, [&](const auto& door) { return overlaps(door, on_map); });
    });
    const auto [known, is_new] =
        door_kinds_.emplace(shut, static_cast<sim::TileKindId>(kinds_.size()));
    if (is_new) add(shut);
    kind = known->second;
  }
  const int row = cell.row - map_->first.row;
  std::vector<sim::TileKindId>& own = changed_rows_[row];
  if (own.empty()) own.assign(rows_[row], rows_[row] + map_->columns);
  own[cell.column - map_->first.column] = kind;
  rows_[row] = own.data();
  note_if_open(cell.column - map_->first.column, row);
}

}  // namespace sidestep::protocol
