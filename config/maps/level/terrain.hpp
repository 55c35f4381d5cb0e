#pragma once

#include "config/maps/level/feature.hpp"
#include "config/maps/level/palette.hpp"
#include "config/maps/syntax/source.hpp"
#include "config/settings/kind_settings.hpp"
#include "sim/game/game.hpp"

namespace sidestep::config {

// A tile's terrain is what it is like underfoot: its ladder, water, grip, pace, height and ramp.

/// The rise of a ramp that is yet to be fitted to the floors at its ends; see `fit_ramps`.
inline constexpr int kUnfittedRise = -1;

/// Settles what `tile` leaves open, going by the feature's names, its flips and its layer.
/// `is_selected` is whether the rules make it solid.
void settle_terrain(TileSettings& tile, const Feature& feature, sim::WorldKind world,
                    bool is_selected, Warnings& warnings);

/// The solid part of a ramp in side view.
Figure slope_of(const TileSettings& tile, const Feature& feature);

/// Makes each run of ramp cells that states no rise climb evenly from the floor at its foot to the
/// floor at its head. The cells of `map` are kinds of `palette`.
void fit_ramps(sim::TileMap& map, Palette& palette, const Place& where, Warnings& warnings);

/// For a ramp that states no rise and has no floors to join.
inline int usual_rise(sim::Size tile) { return (tile.height + 1) / 2; }

}  // namespace sidestep::config
