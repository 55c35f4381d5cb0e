#pragma once

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// What a step is to make of its course, as things stand.
struct Bearing {
  enum class State : std::uint8_t { kUnderWay, kThere, kOutOfReach, kTargetGone };

  State state = State::kUnderWay;
  PathGoal goal;  ///< If the course has a target.
};

[[nodiscard]] bool is_valid(const Course& course);

[[nodiscard]] Bearing bearing_of(const Kernel& kernel, const Entity& mover, const Course& course);

/// Whether the route has run out, or leads to where the target no longer is.
[[nodiscard]] bool needs_route(const Kernel& kernel, const Entity& mover, const Bearing& bearing,
                               const Route& route);

/// Suits a route that has just been found to what its grid leaves out: gravity, and the last few
/// pixels to a fixed place that is close to an obstacle.
void adapt_route(const Kernel& kernel, const Entity& mover, const Course& course, Route& route);

/// Whether the mover is done with this turn of its route. One on foot need only be in line with it,
/// and unable to get any nearer by falling.
[[nodiscard]] bool is_at_turn(Kernel& kernel, const Entity& mover, Point turn);

/// Takes one step. `route` is only read for `Course::to`, and only before anything moves.
/// A tile mover glides for at least `least_ticks`.
MoveResult take_step(Kernel& kernel, const Entity& mover, const Course& course,
                     const Bearing& bearing, const Route& route, Fixed speed, int least_ticks = 1);

/// The speed of a step from where the mover is, once the ground's pace is allowed for.
[[nodiscard]] Fixed paced_speed(const Kernel& kernel, const Entity& mover, Fixed speed);

/// How long a tile mover's step takes at this speed.
[[nodiscard]] int ticks_per_tile(const Kernel& kernel, const Entity& mover, Fixed speed);

}  // namespace sidestep::sim
