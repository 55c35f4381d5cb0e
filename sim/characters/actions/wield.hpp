#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// With a weapon out, facing where it aims. An attack or a block draws it too.
struct Wield {
  static constexpr std::string_view kName = "wield";
  static constexpr ActionGroup kGroup = ActionGroup::kWield;

  static bool begins(const Situation& now) {
    const bool fought = now.doing == ActionGroup::kAttack || now.doing == ActionGroup::kBlock;
    return now.tuning.wield.enabled && (fought || now.presses(kWieldButton));
  }

  static ActionUpdate<Wield> handle(Wield, const Situation& now) {
    if (now.doing == kGroup && now.presses(kWieldButton)) return std::nullopt;
    Conduct conduct{.pace = now.tuning.wield.pace};
    if (now.aim != 0) conduct.facing = facing_along(now, aimed_way(now));
    return {{{}, conduct}};
  }

  friend constexpr bool operator==(const Wield&, const Wield&) = default;
};

}  // namespace sidestep::sim::states
