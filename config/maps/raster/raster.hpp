#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "config/maps/budget.hpp"
#include "config/maps/raster/outline.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

/// The pixels of `figure` inside `clip`, as boxes that do not overlap, from the top down. No box
/// crosses a multiple of `band_height`.
///
/// An area has the pixels whose centres it holds. A line has each pixel that it passes through, and
/// so has an area too thin to hold a centre. A point has none.
std::vector<sim::Box> scan(const Figure& figure, const sim::Box& clip, int band_height,
                           Budget& budget, const Place& where);

/// Cells side by side that a figure covers whole, or one that it covers in part.
struct Cover {
  sim::Cell first;
  int length = 1;
  const sim::Shape* part = nullptr;  ///< Null if whole. Valid only during the visit.
};

/// Cuts the part of `figure` inside `clip` along the grid, and visits the pieces from the top down.
void cut_into_cells(const Figure& figure, const sim::Box& clip, sim::Size tile, Budget& budget,
                    const Place& where, const std::function<void(const Cover&)>& visit);

/// The part of a figure's top edge that is in one cell.
struct SkylinePiece {
  sim::Shape pixels;  ///< The highest of each column, for each flight.
  int top = 0;        ///< Of the highest of those, from the top of the cell.
};

/// The top edge of the part of `figure` inside `clip`, by column and row. Empty if it is level.
/// An open line that doubles back has a top edge for each flight.
std::map<std::pair<int, int>, SkylinePiece> uneven_skyline(const Figure& figure,
                                                           const sim::Box& clip, sim::Size tile,
                                                           Budget& budget, const Place& where);

}  // namespace sidestep::config
