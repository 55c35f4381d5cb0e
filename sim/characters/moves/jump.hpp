#pragma once

#include <algorithm>

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// On the way up from a floor, a ladder, water or a wall. Holding the button takes it higher.
struct Jump {
  static constexpr std::string_view kName = "jump";

  static bool has_footing(const Situation& now) { return now.grounded() || now.grace.coyote > 0; }

  /// None if there is no wall to jump from, or one on either side.
  static Way away_from_wall(const Situation& now) {
    const auto near = [&](Heading side) { return now.contacts.near_walls.contains(side) ? 1 : 0; };
    if (!now.tuning.wall.enabled) return {};
    const int south = now.side_view ? 0 : near(Heading::kNorth) - near(Heading::kSouth);
    return {static_cast<std::int8_t>(near(Heading::kWest) - near(Heading::kEast)),
            static_cast<std::int8_t>(south)};
  }

  static bool begins(const Situation& now) {
    return now.tuning.jump.enabled && now.wants_jump() && !drops_through(now) &&
           (has_footing(now) || away_from_wall(now) != Way{});
  }

  static MoveUpdate<Jump> handle(Jump jump, const Situation& now) {
    const Tuning& tuning = now.tuning;
    const bool takes_off = begins(now);
    if (!takes_off && now.velocity.up <= Fixed{}) return std::nullopt;

    Movement movement =
        jump.push_ticks > 0 ? steady({now.velocity.x, now.velocity.y}) : steered(now, now.speed);
    if (takes_off) jump = {.hold_time = tuning.jump.hold_time};
    if (takes_off && !has_footing(now)) {
      movement = dashing(now, away_from_wall(now), tuning.wall.jump_speed);
      movement.stride.facing = facing_along(now, away_from_wall(now));
      jump.push_ticks = tuning.wall.push_time;
    }
    if (jump.push_ticks > 0) --jump.push_ticks;

    if (!now.holds(kJumpButton)) jump.hold_time = {};
    const Fixed held = std::clamp(jump.hold_time, Fixed{}, kWholeShare);
    jump.hold_time = jump.hold_time - held;
    const Fixed up = takes_off ? tuning.jump.speed : now.velocity.up;
    movement = flying(now, movement, {up, tuning.fall_speed, held});
    movement.spends_jump = takes_off;
    return {{jump, movement}};
  }

  Fixed hold_time;       ///< How much longer the button can keep up its speed.
  Ticks push_ticks = 0;  ///< How much longer a wall's push overrules the stick.

  static void fields(auto& jump, auto&& visit) {
    visit("hold_time", jump.hold_time.raw);
    visit("push_ticks", jump.push_ticks);
  }
  friend constexpr bool operator==(const Jump&, const Jump&) = default;
};

}  // namespace sidestep::sim::states
