#pragma once

#include "sim/game/game.hpp"
#include "sim/game/tuning_fields.hpp"

// From pixels and seconds to a `Tuning`. For loading only: this uses floating point.
namespace sidestep::sim {

/// Every number is filled in, scaled to the body, so enabling a state is enough to use it. Enabled
/// already are jumping, ladders and swimming in side-view and isometric worlds, and walls in side
/// view.
[[nodiscard]] CharacterSettings default_settings(WorldKind kind, Size body);
/// The running speed that goes with those, in pixels a second.
[[nodiscard]] double default_speed(WorldKind kind, Size body);

/// Numbers are clamped to their ranges. A time that is not 0 takes at least one tick.
[[nodiscard]] Tuning tuning_of(const CharacterSettings& settings, int tick_rate);

/// Adds a small plain kind for each projectile that a tuning names and the game lacks.
void add_missing_projectiles(Game& game);

}  // namespace sidestep::sim
