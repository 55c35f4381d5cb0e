#pragma once

#include "sim/tiles/live_tiles.hpp"
#include "sim/tiles/surroundings.hpp"

namespace sidestep::sim {

/// Whether the step would take the mover's feet into the upper side of this tile's one-way slope:
/// down on to it, or sideways into a rise that is within the mover's slope limit.
[[nodiscard]] bool meets_from_above(const LiveTiles& tiles, const EntitySpec& mover,
                                    const Nearby& slope, const Step& step);

/// How far above the mover's feet a one-way slope starts in the next column of pixels, if it starts
/// there, at most `most` up, and is not too steep to walk on. 0 if not.
[[nodiscard]] int rise_to_foot(const LiveTiles& tiles, const EntitySpec& mover, const Nearby& slope,
                               const Step& step, int most);

}  // namespace sidestep::sim
