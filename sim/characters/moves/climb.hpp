#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// On a ladder. In side view the stick's up and down climb it; elsewhere, pushing at its wall does.
struct Climb {
  static constexpr std::string_view kName = "climb";

  static int lift(const Situation& now) {
    if (now.side_view) return vertical_tilt(now);
    return pushes_wall(now) ? 1 : 0;
  }

  static bool has_hold(const Situation& now) {
    const Contacts& contacts = now.contacts;
    if (contacts.ladder_below && lift(now) < 0) return true;
    return contacts.ladder && (lift(now) > 0 || !contacts.floor);
  }

  static bool begins(const Situation& now) {
    return now.tuning.climb.enabled && lift(now) != 0 && has_hold(now);
  }

  static MoveUpdate<Climb> handle(Climb, const Situation& now) {
    if (!has_hold(now)) return std::nullopt;
    const Fixed speed = now.tuning.climb.speed;
    Movement movement;
    if (ground_tilt(now) != Point{}) {
      movement = dashing(now, steered_way(now), speed);
      movement.stride.facing = facing_along(now, steered_way(now));
    }
    movement.velocity.up = movement.stride.step.up = {speed.raw * lift(now)};
    movement.stride.gait = lift(now) < 0 ? Gait::kDrop : Gait::kWalk;
    movement.holds_on = true;
    return {{{}, movement}};
  }

  friend constexpr bool operator==(const Climb&, const Climb&) = default;
};

}  // namespace sidestep::sim::states
