#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// A swing at whatever is within reach, in the direction that it had at the start.
struct Attack {
  static constexpr std::string_view kName = "attack";
  static constexpr ActionGroup kGroup = ActionGroup::kAttack;
  static constexpr Ability kAbility = Ability::kAttack;

  static bool begins(const Situation& now) {
    return now.tuning.attack.enabled && now.presses(kAttackButton);
  }

  static ActionUpdate<Attack> handle(Attack attack, const Situation& now) {
    const Tuning::Attack& tuning = now.tuning.attack;
    const std::optional<Progress> progress = attack.progress.next(tuning.stages);
    if (!progress) return std::nullopt;
    const Way way = attack.progress.stage == AbilityStage::kNone ? aimed_way(now) : attack.way;
    Conduct conduct{.pace = tuning.pace, .facing = facing_along(now, way)};
    if (progress->stage == AbilityStage::kAction)
      conduct.strike = {kName, way, tuning.blow, tuning.reach};
    return {{{*progress, way}, conduct}};
  }

  Progress progress;
  Way way;

  static void fields(auto& attack, auto&& visit) {
    visit("progress", attack.progress);
    visit("way", attack.way);
  }
  friend constexpr bool operator==(const Attack&, const Attack&) = default;
};

}  // namespace sidestep::sim::states
