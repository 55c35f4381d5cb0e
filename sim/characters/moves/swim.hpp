#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// In water. Left alone it floats to the surface, from where it can jump.
struct Swim {
  static constexpr std::string_view kName = "swim";

  static bool begins(const Situation& now) { return now.tuning.swim.enabled && now.contacts.water; }

  static MoveUpdate<Swim> handle(Swim, const Situation& now) {
    if (!begins(now)) return std::nullopt;
    const Fixed speed = scaled(now.speed, now.tuning.swim.pace);
    Movement movement = steered(now, speed);
    if (now.tuning.gravity == Fixed{}) return {{{}, movement}};

    Fixed up{speed.raw / 2};
    if (vertical_tilt(now) > 0 || now.holds(kJumpButton)) up = speed;
    // Any higher, and it would bob between swimming and falling.
    if (!now.contacts.submerged) up = {};
    if (vertical_tilt(now) < 0) up = -speed;
    movement = buoyed(now, movement, up, now.tuning.gravity + now.tuning.gravity);
    movement.holds_on = !now.contacts.submerged;
    return {{{}, movement}};
  }

  friend constexpr bool operator==(const Swim&, const Swim&) = default;
};

}  // namespace sidestep::sim::states
