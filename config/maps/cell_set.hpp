#pragma once

#include <cstddef>
#include <vector>

#include "sim/core/position.hpp"

namespace sidestep::config {

/// A rectangle of cells.
struct CellRange {
  sim::Cell first;  ///< The top-left one.
  int columns = 0;
  int rows = 0;

  [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(columns) * rows; }

  /// Counts row after row. `cell` must be in the range.
  [[nodiscard]] std::size_t index_of(sim::Cell cell) const {
    return static_cast<std::size_t>(cell.row - first.row) * columns + (cell.column - first.column);
  }
};

/// Some of the cells in a range, at one bit each.
class CellSet {
 public:
  CellSet() = default;
  explicit CellSet(const CellRange& range) : range_{range}, members_(range.count()) {}

  /// `cell` must be in the range.
  void add(sim::Cell cell) {
    auto member = members_[range_.index_of(cell)];
    if (!member) ++size_;
    member = true;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Calls `visit(sim::Cell)` for each member, row after row.
  void for_each(auto visit) const {
    auto member = members_.begin();
    for (int row = 0; row < range_.rows; ++row) {
      for (int column = 0; column < range_.columns; ++column) {
        if (*member++) visit(sim::Cell{range_.first.column + column, range_.first.row + row});
      }
    }
  }

 private:
  CellRange range_;
  std::vector<bool> members_;
  std::size_t size_ = 0;
};

}  // namespace sidestep::config
