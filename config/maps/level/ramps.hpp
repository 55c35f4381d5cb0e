#pragma once

#include "config/maps/level/palette.hpp"
#include "config/maps/warnings.hpp"

namespace sidestep::config {

/// Makes each run of ramp cells that states no rise climb evenly from the floor at its foot to the
/// floor at its head. The cells of `map` are kinds of `palette`.
void fit_ramps(sim::TileMap& map, Palette& palette, const Place& where, Warnings& warnings);

/// For a ramp that states no rise and has no floors to join.
inline int usual_rise(sim::Size tile) { return (tile.height + 1) / 2; }

}  // namespace sidestep::config
