#pragma once

#include <map>
#include <utility>

#include "config/maps/budget.hpp"
#include "config/maps/raster/outline.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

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
