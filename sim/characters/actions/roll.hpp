#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Tumbles the way that the stick pointed. Nothing hits it during the action.
struct Roll {
  static constexpr std::string_view kName = "roll";
  static constexpr ActionGroup kGroup = ActionGroup::kDodge;
  static constexpr Ability kAbility = Ability::kRoll;

  static bool begins(const Situation& now) {
    return now.tuning.roll.enabled && now.presses(kDodgeButton) && now.grounded();
  }

  static ActionUpdate<Roll> handle(Roll roll, const Situation& now) {
    const Tuning::Roll& tuning = now.tuning.roll;
    const std::optional<Progress> progress = roll.progress.next(tuning.stages);
    if (!progress) return std::nullopt;
    const Way way = roll.progress.stage == AbilityStage::kNone ? steered_way(now) : roll.way;
    const Fixed speed =
        progress->stage == AbilityStage::kAction ? tuning.speed : Fixed{tuning.speed.raw / 4};
    return {{{*progress, way},
             {.facing = facing_along(now, way),
              .movement = weighed_down(now, dashing(now, way, speed))}}};
  }

  static Hit resolve(Roll roll, Hit hit, const Tuning&) {
    if (roll.progress.stage == AbilityStage::kAction) hit.outcome = HitOutcome::kDodged;
    return hit;
  }

  Progress progress;
  Way way;

  static void fields(auto& roll, auto&& visit) {
    visit("progress", roll.progress);
    visit("way", roll.way);
  }
  friend constexpr bool operator==(const Roll&, const Roll&) = default;
};

}  // namespace sidestep::sim::states
