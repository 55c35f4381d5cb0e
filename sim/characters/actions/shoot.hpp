#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Follows the aim through the build-up, and lets one projectile go as the action starts.
struct Shoot {
  static constexpr std::string_view kName = "shoot";
  static constexpr ActionGroup kGroup = ActionGroup::kAttack;
  static constexpr Ability kAbility = Ability::kShoot;

  static bool begins(const Situation& now) {
    return now.tuning.shoot.enabled && now.presses(kShootButton);
  }

  static ActionUpdate<Shoot> handle(Shoot shoot, const Situation& now) {
    const Tuning::Shoot& tuning = now.tuning.shoot;
    const std::optional<Progress> progress = shoot.progress.next(tuning.stages);
    if (!progress) return std::nullopt;
    const Way way = aimed_way(now);
    Conduct conduct{.pace = tuning.pace, .facing = facing_along(now, way)};
    if (progress->stage == AbilityStage::kAction && shoot.progress.stage != AbilityStage::kAction) {
      conduct.strike = {.ability = kName, .way = way, .blow = tuning.blow, .shot = &tuning};
    }
    return {{{*progress}, conduct}};
  }

  Progress progress;

  static void fields(auto& shoot, auto&& visit) { visit("progress", shoot.progress); }
  friend constexpr bool operator==(const Shoot&, const Shoot&) = default;
};

}  // namespace sidestep::sim::states
