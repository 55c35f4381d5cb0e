#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Down and attack, in the air: plunges at whatever is below, and cannot be hit on the way.
struct Stomp {
  static constexpr std::string_view kName = "stomp";
  static constexpr ActionGroup kGroup = ActionGroup::kAttack;

  static bool begins(const Situation& now) {
    return now.tuning.attack.enabled && now.presses(kAttackButton) && vertical_tilt(now) < 0 &&
           !now.contacts.floor;
  }

  static ActionUpdate<Stomp> handle(Stomp stomp, const Situation& now) {
    if (now.contacts.floor || stomp.ticks_played == 60) return std::nullopt;
    ++stomp.ticks_played;
    const Velocity down{.up = -now.tuning.fall_speed};
    const Strike strike{kName, {0, 1}, now.tuning.attack.blow, now.tuning.attack.reach};
    return {{stomp, {.movement = Movement{down, {down, Gait::kAir}}, .strike = strike}}};
  }

  static Hit resolve(Stomp, Hit hit, const Tuning&) {
    hit.outcome = HitOutcome::kDodged;
    return hit;
  }

  Ticks ticks_played = 0;

  static void fields(auto& stomp, auto&& visit) { visit("ticks_played", stomp.ticks_played); }
  friend constexpr bool operator==(const Stomp&, const Stomp&) = default;
};

}  // namespace sidestep::sim::states
