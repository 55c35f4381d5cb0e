#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/game/sectors/lines.hpp"

namespace sidestep::sim::sectors {

/// A grid of square blocks over a level. Each lists the lines that have a point in the square of
/// four blocks whose south-west one it is, so that a body seldom needs more than one list.
class LineBlockmap {
 public:
  static constexpr int kBlockBits = 6;
  static constexpr int kBlockSide = 1 << kBlockBits;
  /// These bound the time that one move takes, and the memory.
  static constexpr std::size_t kMostInBlock = 2048;
  static constexpr std::size_t kMostInRow = 1 << 16;
  static constexpr std::size_t kMostEntries = 1 << 23;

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

  /// The lines must have no fault, and must outlive it.
  explicit LineBlockmap(std::span<const MapLine> lines);

  /// Which limit the lines are past, if any. There must be at least one line.
  [[nodiscard]] static std::optional<std::string> find_fault(std::span<const MapLine> lines);

  [[nodiscard]] const Grid& grid() const { return grid_; }

  /// Calls `visit(id, line)` at least once for each that touches the area, and for some others.
  /// For an area no larger than a block, it is at most once, and in rising order.
  template <class Visit>
  void for_each_near(const Extent& area, Visit visit) const {
    for_each_list(area, [&](int column, int row) {
      const std::uint32_t least = least_reach(area, column, row);
      const int block = grid_.block_at(column, row);
      const std::uint32_t end = starts_[block + 1];
      for (std::uint32_t first = starts_[block]; first < end; first += 64) {
        // Which lines pass is not predictable, so they are marked with no branch.
        std::uint64_t passed = 0;
        for (std::uint32_t at = std::min(end, first + 64); at-- > first;) {
          passed = passed * 2 + (((listed_[at].reach - least) & kGuardBits) == kGuardBits);
        }
        for (; passed != 0; passed &= passed - 1) {
          const LineId id = listed_[first + std::countr_zero(passed)].line;
          visit(id, lines_[id]);
        }
      }
    });
  }

  /// How many lists and lines that would go through.
  [[nodiscard]] std::size_t cost_of(const Extent& area) const;

 private:
  static constexpr std::uint32_t kGuardBits = 0x80808080;

  struct Listed {
    /// How far the line reaches east, north, west and south in the list's square: seven bits of a
    /// byte each, under a guard bit, so that one subtraction compares all four.
    std::uint32_t reach = 0;
    LineId line = 0;
  };

  template <class Visit>
  void for_each_list(const Extent& area, Visit visit) const {
    const int first = grid_.column_of(area.low.x);
    const int last = grid_.column_of(area.high.x);
    const int top = grid_.row_of(area.high.y);
    for (int row = grid_.row_of(area.low.y); row <= top; row += 2) {
      const std::uint32_t* starts = starts_.data() + grid_.block_at(0, row);
      for (int column = first; column <= last; column += 2) {
        if (column + 2 < last && starts[column] == starts[column + 1]) {
          // A large area is mostly empty, so go straight to the next list that is not.
          const auto* end = std::upper_bound(starts + column, starts + last + 1, starts[column]);
          column = static_cast<int>(end - starts) - 1;
        }
        visit(column, row);
      }
    }
  }

  /// The `reach` of a line that would just touch the area, without the guard bits.
  [[nodiscard]] std::uint32_t least_reach(const Extent& area, int column, int row) const {
    constexpr std::int64_t kLast = 2 * kBlockSide - 1;
    static_assert(kLast == 0x7F);
    const Vec corner = grid_.extent_of(column, row).low;
    const auto within = [&](Fixed distance) {
      return std::clamp<std::int64_t>(distance.floor(), 0, kLast);
    };
    return static_cast<std::uint32_t>(within(area.low.x - corner.x) |
                                      within(area.low.y - corner.y) << 8 |
                                      (kLast - within(area.high.x - corner.x)) << 16 |
                                      (kLast - within(area.high.y - corner.y)) << 24);
  }

  std::span<const MapLine> lines_;
  Grid grid_;
  std::vector<std::uint32_t> starts_;  ///< Into `listed_`, by block, and then the end.
  std::vector<Listed> listed_;
};

}  // namespace sidestep::sim::sectors
