#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/characters/appearance.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::sim {

/// Where an ability was in the last tick that it played.
struct Progress {
  AbilityStage stage = AbilityStage::kNone;  ///< None before its first.
  Ticks ticks_left = 0;                      ///< Of that stage.

  /// One tick on. A stage of n ticks lasts exactly n. Nothing once the last is over.
  [[nodiscard]] constexpr std::optional<Progress> next(const Tuning::Stages& stages) const {
    if (ticks_left > 0) return Progress{stage, static_cast<Ticks>(ticks_left - 1)};
    const std::array<Ticks, 3> lengths{stages.build_up, stages.action, stages.recovery};
    for (auto done = static_cast<std::size_t>(stage); done < lengths.size(); ++done) {
      if (lengths[done] == 0) continue;
      return Progress{static_cast<AbilityStage>(done + 1), static_cast<Ticks>(lengths[done] - 1)};
    }
    return std::nullopt;
  }

  friend constexpr bool operator==(Progress, Progress) = default;
};

}  // namespace sidestep::sim
