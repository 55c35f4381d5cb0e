#include "sim/game/sectors/line_blockmap.hpp"

#include <numeric>

namespace sidestep::sim::sectors {
namespace {

/// Calls `visit(column, row)` once for each block that must list the line, and a few beside.
template <class Visit>
void for_each_block(const LineBlockmap::Grid& grid, const MapLine& line, Visit visit) {
  const Extent whole = extent_of(line);
  const Divider divider = divider_of(line);
  const auto x_at = [&](Fixed y) {
    const Fixed rise = std::clamp(y, whole.low.y, whole.high.y) - vec_of(line.from).y;
    return vec_of(line.from).x + Fixed{rise.raw * divider.dx / divider.dy};
  };
  const int top = grid.row_of(whole.high.y);
  for (int row = std::max(grid.row_of(whole.low.y) - 1, 0); row <= top; ++row) {
    Fixed west = whole.low.x;
    Fixed east = whole.high.x;
    if (divider.dx != 0 && divider.dy != 0) {
      const Fixed one = x_at(grid.extent_of(0, row).low.y);
      const Fixed other = x_at(grid.extent_of(0, row + 1).high.y);
      // The division may have rounded either way.
      west = std::min(one, other) - Fixed{1};
      east = std::max(one, other) + Fixed{1};
    }
    const int last = grid.column_of(east);
    for (int column = std::max(grid.column_of(west) - 1, 0); column <= last; ++column)
      visit(column, row);
  }
}

}  // namespace

LineBlockmap::Grid LineBlockmap::Grid::over(std::span<const MapLine> lines) {
  Extent all = sectors::extent_of(lines.front());
  for (const MapLine& line : lines) all = joined(all, sectors::extent_of(line));
  const Vec size = all.high - all.low;
  return {.corner = {static_cast<std::int16_t>(all.low.x.floor()),
                     static_cast<std::int16_t>(all.low.y.floor())},
          .columns = static_cast<int>(size.x.floor() / kBlockSide) + 1,
          .rows = static_cast<int>(size.y.floor() / kBlockSide) + 1};
}

LineBlockmap::LineBlockmap(std::span<const MapLine> lines)
    : lines_{lines}, grid_{Grid::over(lines)}, starts_(grid_.size() + 1) {
  for (const MapLine& line : lines) {
    for_each_block(grid_, line,
                   [&](int column, int row) { ++starts_[grid_.block_at(column, row)]; });
  }
  // Each is now its block's end, and filling the block backwards leaves it at the start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  listed_.resize(starts_.back());
  for (auto id = static_cast<LineId>(lines.size()); id-- > 0;) {
    for_each_block(grid_, lines[id], [&](int column, int row) {
      const Extent whole = sectors::extent_of(lines[id]);
      const Extent inside_out{whole.high, whole.low};
      listed_[--starts_[grid_.block_at(column, row)]] = {
          least_reach(inside_out, column, row) | kGuardBits, id};
    });
  }
}

std::size_t LineBlockmap::cost_of(const Extent& area) const {
  std::size_t cost = 0;
  for_each_list(area, [&](int column, int row) {
    const int block = grid_.block_at(column, row);
    cost += 1 + starts_[block + 1] - starts_[block];
  });
  return cost;
}

std::optional<std::string> LineBlockmap::find_fault(std::span<const MapLine> lines) {
  const Grid grid = Grid::over(lines);
  std::vector<std::uint16_t> in_block(grid.size());
  std::vector<std::uint32_t> in_row(grid.rows);
  std::size_t in_all = 0;
  std::optional<std::string> fault;
  for (std::size_t id = 0; id < lines.size() && !fault; ++id) {
    const auto count = [&](std::size_t now, std::size_t most, const char* where) {
      if (now <= most || fault) return;
      fault = "line " + std::to_string(id) + " passes the limit of " + std::to_string(most) +
              " lines" + where + " of " + std::to_string(2 * kBlockSide) +
              " units square; use fewer or shorter lines";
    };
    for_each_block(grid, lines[id], [&](int column, int row) {
      count(++in_block[grid.block_at(column, row)], kMostInBlock, " in one block");
      count(++in_row[row], kMostInRow, " in one row of blocks");
      count(++in_all, kMostEntries, " in all blocks");
    });
  }
  return fault;
}

}  // namespace sidestep::sim::sectors
