#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/id.hpp"
#include "sim/core/position.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::sim {

/// A direction on the map, of any length. y is south, which in side view is down.
struct Way {
  std::int8_t x = 0;
  std::int8_t y = 0;
  friend constexpr bool operator==(Way, Way) = default;
};

enum class HitOutcome : std::uint8_t {
  kLanded,
  kBlocked,
  kDodged,
  kRefused,  ///< The target is gone or dead, a hook said no, or hits were nested too deep.
};

/// A blow on its way to a target. The target's state, and then a hook, may change any of what it
/// does.
struct Hit {
  EntityId attacker;  ///< Null for a hazard.
  EntityId target;
  std::string_view ability;  ///< The attacker's state, if any. The text must outlive the tick.
  Way way;                   ///< In which it travels. If none, from the attacker to the target.
  bool ranged = false;       ///< By a projectile.

  HitOutcome outcome = HitOutcome::kLanded;
  int damage = 0;
  Velocity knockback;  ///< It fades over the stun.
  Ticks stun_ticks = 0;
  Ticks attacker_stun_ticks = 0;
  bool killed = false;  ///< Known once it is applied.
  friend constexpr bool operator==(const Hit&, const Hit&) = default;
};

}  // namespace sidestep::sim
