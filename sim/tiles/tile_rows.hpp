#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

/// Some of a level's tiles, by cell. Each row is a list of its own, so that to add a tile moves at
/// most a row of others, in whatever order they come.
class TileRows {
 public:
  [[nodiscard]] bool empty() const { return rows_.empty(); }

  /// Null if the cell is not here.
  [[nodiscard]] const Tile* find(Cell cell) const {
    const auto row = rows_.find(cell.row);
    if (row == rows_.end()) return nullptr;
    const auto place = std::ranges::lower_bound(row->second, cell.column, {}, column_of);
    return place != row->second.end() && place->cell == cell ? &*place : nullptr;
  }

  void put(const Tile& tile) {
    std::vector<Tile>& row = rows_[tile.cell.row];
    const auto place = std::ranges::lower_bound(row, tile.cell.column, {}, column_of);
    if (place != row.end() && place->cell == tile.cell) {
      *place = tile;
    } else {
      row.insert(place, tile);
    }
  }

  void erase(Cell cell) {
    const Tile* tile = find(cell);
    if (tile == nullptr) return;
    std::vector<Tile>& row = rows_[cell.row];
    row.erase(row.begin() + (tile - row.data()));
    if (row.empty()) rows_.erase(cell.row);
  }

  /// By row and then column.
  void append_to(std::vector<Tile>& tiles) const {
    for (const auto& [number, row] : rows_) tiles.insert(tiles.end(), row.begin(), row.end());
  }

 private:
  static int column_of(const Tile& tile) { return tile.cell.column; }

  std::map<int, std::vector<Tile>> rows_;
};

}  // namespace sidestep::sim
