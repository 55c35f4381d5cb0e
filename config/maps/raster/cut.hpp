#pragma once

#include <functional>
#include <vector>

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

/// Cuts the part of `figure` inside `clip` along the grid, and visits the pieces from the top down.
void cut_into_cells(const Figure& figure, const sim::Box& clip, sim::Size tile, Budget& budget,
                    const Place& where, const std::function<void(const Cover&)>& visit);

}  // namespace sidestep::config
