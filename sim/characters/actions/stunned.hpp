#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Can do nothing, and slides to a halt. The dead stay in it.
struct Stunned {
  static constexpr std::string_view kName = "stunned";
  static constexpr ActionGroup kGroup = ActionGroup::kStunned;

  static bool begins(const Situation& now) { return now.dead; }

  static ActionUpdate<Stunned> handle(Stunned stunned, const Situation& now) {
    const int left = stunned.ticks_left;
    if (left == 0 && !now.dead) return std::nullopt;
    Movement movement;
    if (left > 0) {
      const Velocity& from = now.velocity;
      const Velocity to{{from.x.raw * (left - 1) / left}, {from.y.raw * (left - 1) / left}, {}};
      movement.velocity = to;
      movement.stride.step = {{(from.x + to.x).raw / 2}, {(from.y + to.y).raw / 2}, {}};
      --stunned.ticks_left;
    }
    return {{stunned, {.movement = weighed_down(now, movement)}}};
  }

  Ticks ticks_left = 0;

  static void fields(auto& stunned, auto&& visit) { visit("ticks_left", stunned.ticks_left); }
  friend constexpr bool operator==(const Stunned&, const Stunned&) = default;
};

}  // namespace sidestep::sim::states
