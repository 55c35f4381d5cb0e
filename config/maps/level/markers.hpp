#pragma once

#include <string>

#include "config/maps/level/feature.hpp"
#include "sim/tiles/tile_map.hpp"

namespace sidestep::config {

/// Whether players start here, going by its name, its class, its layer or its `spawn` property.
bool is_spawn(const Feature& feature);

/// Whether it can be landed on from above and passed from the other three sides.
bool is_platform(const Feature& feature, bool is_in_solid_layer);

/// Why nobody could stand on that pixel, such as "inside a wall"; empty if they could.
std::string fault_of_place(const sim::TileMap& map, sim::Point pixel);

}  // namespace sidestep::config
