#pragma once

#include "sim/characters/situation.hpp"

// The sums that handlers share. Each integrates exactly over the tick.
namespace sidestep::sim {

[[nodiscard]] constexpr Fixed scaled(Fixed value, Fixed share) {
  return {value.raw * share.raw / Fixed::kOne};
}
[[nodiscard]] Velocity within_limits(Velocity velocity);

// Reading the input

/// The stick, without its up and down in side view.
[[nodiscard]] Point ground_tilt(const Situation& now);
/// 1 if the stick says up, -1 if down, and otherwise 0. Only in side view can it say either.
[[nodiscard]] int vertical_tilt(const Situation& now);
/// Whether the stick pushes at a wall that the body touches.
[[nodiscard]] bool pushes_wall(const Situation& now);
/// Down and jump, on a floor that lets it through.
[[nodiscard]] bool drops_through(const Situation& now);
/// Where the stick points, or else where the character faces.
[[nodiscard]] Way steered_way(const Situation& now);
/// Where it aims, or else `steered_way`.
[[nodiscard]] Way aimed_way(const Situation& now);
/// Only east or west in side view, where straight up or down turns nobody.
[[nodiscard]] std::optional<Facing> facing_along(const Situation& now, Way way);

// Along the ground. These leave `up` at 0.

/// Speeds up or slows down toward what the stick asks for, as a share of `speed`.
[[nodiscard]] Movement steered(const Situation& now, Fixed speed);
[[nodiscard]] Movement steady(Offset velocity);
/// `speed` along the way, or in side view to that side.
[[nodiscard]] Movement dashing(const Situation& now, Way way, Fixed speed);

// Up and down

struct Flight {
  Fixed up;           ///< At the start of the tick.
  Fixed fall_speed;   ///< The fastest that it may fall.
  Fixed hold_time{};  ///< For this part of the tick, it does not slow.
};

/// Adds a tick in the air.
[[nodiscard]] Movement flying(const Situation& now, Movement movement, const Flight& flight);
/// Adds a tick of falling, unless it is on the ground.
[[nodiscard]] Movement weighed_down(const Situation& now, const Movement& movement);
/// Adds a tick in which `up` nears `wanted` at this rate.
[[nodiscard]] Movement buoyed(const Situation& now, Movement movement, Fixed wanted, Fixed rate);

}  // namespace sidestep::sim
