#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Falls slowly while pushing at a wall.
struct WallSlide {
  static constexpr std::string_view kName = "wall_slide";

  static bool begins(const Situation& now) {
    return now.tuning.wall.enabled && !now.contacts.floor && now.velocity.up <= Fixed{} &&
           pushes_wall(now);
  }

  static MoveUpdate<WallSlide> handle(WallSlide, const Situation& now) {
    if (!begins(now)) return std::nullopt;
    const Flight slide{now.velocity.up, now.tuning.wall.slide_speed};
    return {{{}, flying(now, steered(now, now.speed), slide)}};
  }

  friend constexpr bool operator==(const WallSlide&, const WallSlide&) = default;
};

}  // namespace sidestep::sim::states
