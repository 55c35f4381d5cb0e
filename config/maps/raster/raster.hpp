#pragma once

#include <functional>
#include <map>
#include <utility>

#include "config/maps/budget.hpp"
#include "config/maps/raster/outline.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

/// Cells side by side that a figure covers whole, or one that it covers in part.
struct Cover {
  sim::Cell first;
  int length = 1;
  const sim::Shape* part = nullptr;  ///< Null if whole. Valid only during the visit.
};

/// The part of a figure's top edge that is in one cell.
struct SkylinePiece {
  sim::Shape pixels;  ///< The highest of each column, for each flight.
  int top = 0;        ///< Of the highest of those, from the top of the cell.
};

/// Turns the part of a figure inside `clip` into pixels and cells, and pays for that at `where`.
struct Raster {
  sim::Box clip;
  sim::Size tile;
  Budget& budget;
  Place where;

  void spend(std::size_t bytes) const { budget.spend(bytes, where); }

  /// Its pixels, as boxes that do not overlap, from the top down. Each is in one row of cells.
  ///
  /// An area has the pixels whose centres it holds. A line has each pixel that it passes through,
  /// and so has an area too thin to hold a centre. A point has none.
  [[nodiscard]] std::vector<sim::Box> scan(const Figure& figure) const;

  /// Cuts it along the grid, and visits the pieces from the top down.
  void cut(const Figure& figure, const std::function<void(const Cover&)>& visit) const;

  /// Its top edge, by column and row. Empty if that is level. An open line that doubles back has a
  /// top edge for each flight.
  [[nodiscard]] std::map<std::pair<int, int>, SkylinePiece> skyline(const Figure& figure) const;
};

}  // namespace sidestep::config
