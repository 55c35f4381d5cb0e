#pragma once

#include "sim/world/engine.hpp"

namespace sidestep::sim {

/// What a step is to make of its course, as things stand.
struct Bearing {
  enum class State : std::uint8_t { kUnderWay, kThere, kOutOfReach, kTargetGone };

  State state = State::kUnderWay;
  PathGoal goal;  ///< If the course has a target.
};

[[nodiscard]] bool is_valid(const Course& course);

[[nodiscard]] Bearing bearing_of(const Engine& engine, const Entity& mover, const Course& course);

/// Whether the route has run out, or leads to where the target no longer is.
[[nodiscard]] bool needs_route(const Engine& engine, const Entity& mover, const Bearing& bearing,
                               const Route& route);

/// Takes one step. `route` is only read for `Course::to`, and only before anything moves.
/// A tile mover glides for at least `least_ticks`.
MoveResult take_step(Engine& engine, const Entity& mover, const Course& course,
                     const Bearing& bearing, const Route& route, Fixed speed, int least_ticks = 1);

/// How long a tile mover's step takes at this speed.
[[nodiscard]] int ticks_per_tile(const Engine& engine, const Entity& mover, Fixed speed);

}  // namespace sidestep::sim
