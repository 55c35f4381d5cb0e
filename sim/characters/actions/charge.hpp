#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Winds up on the spot, and then rushes ahead, striking whatever it meets.
struct Charge {
  static constexpr std::string_view kName = "charge";
  static constexpr ActionGroup kGroup = ActionGroup::kAttack;
  static constexpr Ability kAbility = Ability::kCharge;

  static bool begins(const Situation& now) {
    return now.tuning.charge.enabled && now.presses(kChargeButton) && now.grounded();
  }

  static ActionUpdate<Charge> handle(Charge charge, const Situation& now) {
    const Tuning::Charge& tuning = now.tuning.charge;
    const std::optional<Progress> progress = charge.progress.next(tuning.stages);
    if (!progress) return std::nullopt;
    Way way = charge.progress.stage == AbilityStage::kNone ? aimed_way(now) : charge.way;
    if (now.side_view) way.y = 0;
    const bool rushes = progress->stage == AbilityStage::kAction;
    Conduct conduct{
        .facing = facing_along(now, way),
        .movement = weighed_down(now, dashing(now, way, rushes ? tuning.speed : Fixed{}))};
    if (rushes) conduct.strike = {kName, way, tuning.blow, tuning.reach};
    return {{{*progress, way}, conduct}};
  }

  Progress progress;
  Way way;

  static void fields(auto& charge, auto&& visit) {
    visit("progress", charge.progress);
    visit("way", charge.way);
  }
  friend constexpr bool operator==(const Charge&, const Charge&) = default;
};

}  // namespace sidestep::sim::states
