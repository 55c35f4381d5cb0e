#pragma once

#include <vector>

#include "config/maps/level/feature.hpp"

namespace sidestep::config {

/// Gives a route to each object whose `path` property is the id or the name of a polyline or a
/// polygon.
void attach_routes(std::vector<Feature>& objects, Budget& budget);

}  // namespace sidestep::config
