#pragma once

#include <array>
#include <string_view>

#include "sim/core/fields.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::sim {

/// The action states that have stages and a cooldown.
enum class Ability : std::uint8_t { kAttack, kCharge, kShoot, kBlock, kRoll };
inline constexpr std::array<std::string_view, 5> kAbilityNames{"attack", "charge", "shoot", "block",
                                                               "roll"};

/// For how many more ticks each ability cannot begin.
struct Cooldowns {
  std::array<Ticks, kAbilityNames.size()> ticks{};

  constexpr Ticks& operator[](Ability ability) { return ticks[static_cast<std::size_t>(ability)]; }
  constexpr Ticks operator[](Ability ability) const {
    return ticks[static_cast<std::size_t>(ability)];
  }
  friend constexpr bool operator==(const Cooldowns&, const Cooldowns&) = default;
};

/// Each ability's whole cooldown.
[[nodiscard]] constexpr Cooldowns cooldowns_of(const Tuning& tuning) {
  return {{tuning.attack.stages.cooldown, tuning.charge.stages.cooldown,
           tuning.shoot.stages.cooldown, tuning.block.stages.cooldown,
           tuning.roll.stages.cooldown}};
}

void visit_fields(MaybeConst<Cooldowns> auto& cooldowns, auto&& visit) {
  auto& [attack, charge, shoot, block, roll] = cooldowns.ticks;
  visit("attack", attack);
  visit("charge", charge);
  visit("shoot", shoot);
  visit("block", block);
  visit("roll", roll);
}

}  // namespace sidestep::sim
