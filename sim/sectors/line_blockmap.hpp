#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/sectors/lines.hpp"

namespace sidestep::sim::sectors {

/// A grid of square blocks over a level. Each lists every line that has a point in it.
class LineBlockmap {
 public:
  static constexpr int kBlockBits = 6;
  static constexpr int kBlockSide = 1 << kBlockBits;
  /// These bound the time that one move takes, and the memory.
  static constexpr std::size_t kMostInBlock = 1024;
  static constexpr std::size_t kMostInRow = 1 << 16;
  static constexpr std::size_t kMostEntries = 1 << 22;

  /// It repeats the line's ends, so that a search reads memory in order.
  struct Entry {
    Vertex from;
    Vertex to;
    LineId line = 0;
  };

  /// Where the blocks are. Columns count from the west and rows from the south.
  struct Grid {
    Vertex corner;
    int columns = 1;
    int rows = 1;

    /// The smallest that holds the lines, of which there must be at least one.
    [[nodiscard]] static Grid over(std::span<const MapLine> lines);

    /// Each gives the nearest, if the place is beyond the grid.
    [[nodiscard]] int column_of(Fixed x) const { return nearest(x.floor() - corner.x, columns); }
    [[nodiscard]] int row_of(Fixed y) const { return nearest(y.floor() - corner.y, rows); }

    [[nodiscard]] int block_at(int column, int row) const { return row * columns + column; }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(columns) * rows; }
    [[nodiscard]] Extent extent_of(int column, int row) const {
      const Vec low = vec_of(corner) + units(column * kBlockSide, row * kBlockSide);
      return {low, low + units(kBlockSide, kBlockSide)};
    }

   private:
    static int nearest(std::int64_t distance, int count) {
      return static_cast<int>(std::clamp<std::int64_t>(distance >> kBlockBits, 0, count - 1));
    }
  };

  /// The lines must have no fault.
  explicit LineBlockmap(std::span<const MapLine> lines);

  /// Which limit the lines are past, if any. There must be at least one line.
  [[nodiscard]] static std::optional<std::string> find_fault(std::span<const MapLine> lines);

  [[nodiscard]] const Grid& grid() const { return grid_; }

  /// The entries of the blocks of one row, from column `first` to column `last`.
  [[nodiscard]] std::span<const Entry> entries(int row, int first, int last) const {
    return {entries_.data() + starts_[grid_.block_at(first, row)],
            entries_.data() + starts_[grid_.block_at(last, row) + 1]};
  }

  /// Calls `visit(entry)` at least once for each line that touches the area, and for some others.
  template <class Visit>
  void for_each_near(const Extent& area, Visit visit) const {
    const int first = grid_.column_of(area.low.x);
    const int last = grid_.column_of(area.high.x);
    const int top = grid_.row_of(area.high.y);
    const std::int64_t west = area.low.x.floor();
    const std::int64_t south = area.low.y.floor();
    const std::int64_t east = area.high.x.floor();
    const std::int64_t north = area.high.y.floor();
    for (int row = grid_.row_of(area.low.y); row <= top; ++row) {
      for (const Entry& entry : entries(row, first, last)) {
        const auto [from, to, line] = entry;
        // One branch for four tests, since no single one of them is predictable.
        const std::int64_t overlaps =
            (std::max(from.x, to.x) - west) | (east - std::min(from.x, to.x)) |
            (std::max(from.y, to.y) - south) | (north - std::min(from.y, to.y));
        if (overlaps >= 0) visit(entry);
      }
    }
  }

 private:
  Grid grid_;
  std::vector<std::uint32_t> starts_;  ///< Into `entries_`, by block, and then the end.
  std::vector<Entry> entries_;
};

}  // namespace sidestep::sim::sectors
