#pragma once

#include <algorithm>

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// In the air, other than on the way up from a jump.
struct Fall {
  static constexpr std::string_view kName = "fall";

  static bool begins(const Situation& now) { return !now.grounded() || drops_through(now); }

  static MoveUpdate<Fall> handle(Fall, const Situation& now) {
    if (!begins(now)) return std::nullopt;
    Movement movement =
        flying(now, steered(now, now.speed), {now.velocity.up, now.tuning.fall_speed});
    if (drops_through(now)) {
      // A whole pixel, whatever the remainder: with less, the floor would catch it again.
      movement.stride.step.up = std::min(movement.stride.step.up, Fixed::from_pixels(-2));
      movement.stride.gait = Gait::kDrop;
      movement.spends_jump = true;
    }
    return {{{}, movement}};
  }

  friend constexpr bool operator==(const Fall&, const Fall&) = default;
};

}  // namespace sidestep::sim::states
