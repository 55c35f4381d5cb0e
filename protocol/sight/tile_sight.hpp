#pragma once

#include "protocol/sight/sightline.hpp"
#include "protocol/sight/tile_walls.hpp"

namespace sidestep::protocol {

/// It takes time by the cells between the two.
[[nodiscard]] bool is_in_sight(const TileWalls& walls, const Sightline& line);

}  // namespace sidestep::protocol
