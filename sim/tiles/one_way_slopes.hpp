#pragma once

#include "sim/tiles/live_tiles.hpp"
#include "sim/tiles/surroundings.hpp"

namespace sidestep::sim {

/// Whether the step would take the mover's feet into the upper side of this tile's one-way slope:
/// down on to it, or sideways into a rise that is within the mover's slope limit.
[[nodiscard]] bool meets_from_above(const LiveTiles& tiles, const EntitySpec& mover,
                                    const Nearby& slope, const Step& step);

}  // namespace sidestep::sim
