#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Guards its front for as long as the button is held. Only its aim can turn it.
struct Block {
  static constexpr std::string_view kName = "block";
  static constexpr ActionGroup kGroup = ActionGroup::kBlock;
  static constexpr Ability kAbility = Ability::kBlock;

  static bool begins(const Situation& now) {
    return now.tuning.block.enabled && now.holds(kBlockButton);
  }

  static ActionUpdate<Block> handle(Block block, const Situation& now) {
    const Tuning::Block& tuning = now.tuning.block;
    const bool stays_up =
        block.progress == Progress{AbilityStage::kAction, 0} && now.holds(kBlockButton);
    const std::optional<Progress> progress =
        stays_up ? block.progress : block.progress.next(tuning.stages);
    if (!progress) return std::nullopt;
    const bool turns = block.progress.stage == AbilityStage::kNone || now.aim != 0;
    const Way way = turns ? aimed_way(now) : block.way;
    return {{{*progress, way}, {.pace = tuning.pace, .facing = facing_along(now, way)}}};
  }

  static Hit resolve(Block block, Hit hit, const Tuning& tuning) {
    const bool head_on = block.way.x * hit.way.x + block.way.y * hit.way.y < 0;
    if (block.progress.stage != AbilityStage::kAction || !head_on) return hit;
    hit.outcome = HitOutcome::kBlocked;
    // To the nearest point, since a tenth is a little less than that in fixed point.
    hit.damage =
        static_cast<int>((hit.damage * tuning.block.leak.raw + Fixed::kOne / 2) / Fixed::kOne);
    hit.knockback = {};
    hit.stun_ticks = 0;
    if (!hit.ranged) hit.attacker_stun_ticks = tuning.block.stun;
    return hit;
  }

  Progress progress;
  Way way;

  static void fields(auto& block, auto&& visit) {
    visit("progress", block.progress);
    visit("way", block.way);
  }
  friend constexpr bool operator==(const Block&, const Block&) = default;
};

}  // namespace sidestep::sim::states
