#pragma once

#include <vector>

#include "config/maps/budget.hpp"
#include "config/maps/raster/outline.hpp"

namespace sidestep::config {

/// The pixels of `figure` inside `clip`, as boxes that do not overlap, from the top down. No box
/// crosses a multiple of `band_height`.
///
/// An area has the pixels whose centres it holds. A line has each pixel that it passes through, and
/// so has an area too thin to hold a centre. A point has none.
std::vector<sim::Box> scan(const Figure& figure, const sim::Box& clip, int band_height,
                           Budget& budget, const Place& where);

}  // namespace sidestep::config
