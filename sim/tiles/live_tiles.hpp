#pragma once

#include <bit>
#include <climits>
#include <map>
#include <utility>
#include <vector>

#include "sim/core/bodies.hpp"
#include "sim/core/prefetch.hpp"
#include "sim/kernel/thing.hpp"
#include "sim/kernel/work.hpp"

namespace sidestep::sim {

/// Lower than every floor.
inline constexpr int kNoFloor = INT_MIN / 2;

/// The highest part of one tile's floor that is under a body; `kNoFloor` if none is. `whole` and
/// `boxes` are as for `for_each_box`.
[[nodiscard]] int tile_floor_under(const TileKind& kind, const Box& cell, const Box& whole,
                                   std::span<const Box> boxes = {});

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

/// One level's tiles as they are now: the shared map, under an overlay of this world's changes.
class LiveTiles {
 public:
  /// `map` must outlive this.
  LiveTiles(const TileMap& map, LevelId level);

  [[nodiscard]] const TileMap& map() const { return *map_; }
  [[nodiscard]] LevelId level() const { return level_; }
  [[nodiscard]] const TileRows& overlay() const { return overlay_; }

  [[nodiscard]] TileKindId at(Cell cell) const {
    if (!map_->contains(cell)) return kOutside;
    return overlay_.empty() ? map_->cells[map_->index_of(cell)] : through_overlay(cell);
  }

  /// The outside is open ground here; what makes it a barrier is the stepper's business.
  [[nodiscard]] const TileKind& kind(TileKindId id) const {
    return id == kOutside ? outside_ : map_->kinds[id];
  }

  [[nodiscard]] const TileKind& kind_under(Point pixel) const { return kind(at(cell_at(pixel))); }
  [[nodiscard]] Box box_of(Cell cell) const { return sim::box_of(cell, map_->tile); }

  /// Whether kind 0 is ground that neither blocks nor triggers, as it is meant to be.
  [[nodiscard]] bool has_plain_ground() const { return plain_ground_; }

  /// Null unless the kind is solid in part.
  [[nodiscard]] const Shape* shape_of(const TileKind& kind) const {
    return kind.solid && kind.shape ? &map_->shapes[*kind.shape] : nullptr;
  }

  /// Null unless the kind has a one-way floor that is not level.
  [[nodiscard]] const Shape* slope_of(const TileKind& kind) const {
    return kind.one_way_top && kind.one_way_shape ? &map_->shapes[*kind.one_way_shape] : nullptr;
  }

  /// How far below the top of its cell the tile has a one-way floor.
  [[nodiscard]] std::optional<int> one_way_top_of(Cell cell, const TileKind& own) const {
    if (own.one_way_top || !own.ladder) return own.one_way_top;
    if (kind(at({cell.column, cell.row - 1})).ladder) return std::nullopt;
    return 0;
  }

  /// Calls `visit(tile)` for each that `box` overlaps, by row and then column. Gives how many.
  template <class Visit>
  Work for_each_in(const Box& box, Visit visit) const {
    const Cell first = cell_at({box.left, box.top});
    const Cell last = cell_at({box.right - 1, box.bottom - 1});
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) {
        visit(Tile{{column, row}, at({column, row}), level_});
      }
    }
    return static_cast<Work>(last.row - first.row + 1) * (last.column - first.column + 1);
  }

  /// The same, but skips those of kind 0. Gives 0 if one glance shows that it can skip them all.
  template <class Visit>
  Work for_each_but_kind_0_in(const Box& box, const Visit& visit) const {
    const Cell first = cell_at({box.left, box.top});
    const Cell last = cell_at({box.right - 1, box.bottom - 1});
    const int across = last.column - first.column;
    const int down = last.row - first.row;
    if ((across | down) > 1 || !overlay_.empty() || !map_->contains(first) ||
        !map_->contains(last)) {
      return for_each_in(box, [&](const Tile& tile) {
        if (tile.kind != 0) visit(tile);
      });
    }
    // One bit for each of up to four cells, since a branch on each could not be foreseen.
    const TileKindId* top = &map_->cells[map_->index_of(first)];
    const TileKindId* bottom = top + down * map_->columns;
    const auto bit = [](TileKindId id, int counts) { return static_cast<int>(id != 0) & counts; };
    unsigned cells = bit(top[0], 1) | bit(top[across], across) << 1 | bit(bottom[0], down) << 2 |
                     bit(bottom[across], across & down) << 3;
    if (cells == 0) return 0;
    for (; cells != 0; cells &= cells - 1) {
      const int index = std::countr_zero(cells);
      const int column = index & 1;
      const int row = index >> 1;
      visit(Tile{
          {first.column + column, first.row + row}, top[row * map_->columns + column], level_});
    }
    return Work{1} << (across + down);
  }

  /// Calls `visit(cell, area)` for each cell of the map that `box` overlaps.
  template <class Visit>
  void for_each_area_in(const Box& box, Visit visit) const {
    for_each_in(box, [&](const Tile& tile) {
      if (tile.kind != kOutside) visit(tile.cell, map_->area_at(tile.cell));
    });
  }

  /// Starts to load the cells under a small box.
  [[gnu::always_inline]] void prefetch(const Box& box) const {
    const Cell cell = cell_at({box.left, box.top});
    if (!map_->contains(cell) || !map_->contains({cell.column, cell.row + 1})) return;
    const TileKindId* top = &map_->cells[map_->index_of(cell)];
    sim::prefetch(top);
    sim::prefetch(top + map_->columns);
  }

  [[nodiscard]] bool hits_wall(const Box& box, LayerSet mask) const;
  /// The highest of all the floors that are under a body; see `tile_floor_under`.
  [[nodiscard]] int highest_floor_under(const Box& whole, std::span<const Box> boxes = {}) const;
  /// Whether the entity is over the tile, and has its feet on that tile's own floor.
  [[nodiscard]] bool is_on_floor_of(const Tile& tile, const Entity& entity) const;

  /// The map must have that cell and that kind.
  void set(const Tile& tile);
  [[nodiscard]] TileRows take_changes() { return std::exchange(changes_, {}); }

  /// The map must have their cells and kinds.
  void restore(std::span<const Tile> overlay);

 private:
  [[nodiscard, gnu::always_inline]] Cell cell_at(Point pixel) const {
    // Dividing four times is a good part of the cost of a short move.
    return square_bits_ > 0 ? Cell{pixel.x >> square_bits_, pixel.y >> square_bits_}
                            : cell_of(pixel, map_->tile);
  }

  [[nodiscard]] TileKindId through_overlay(Cell cell) const;

  const TileMap* map_;
  LevelId level_;
  bool plain_ground_ = false;
  int square_bits_ = 0;  ///< If tiles are squares whose side is 2 to some power, that power.
  TileRows overlay_;
  TileRows changes_;
  TileKind outside_;
};

}  // namespace sidestep::sim
