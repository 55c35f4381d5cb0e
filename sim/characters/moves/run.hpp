#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// On the ground, going where the stick points or a walk leads.
struct Run {
  static constexpr std::string_view kName = "run";

  static bool begins(const Situation& now) {
    return now.grounded() && (now.walking || ground_tilt(now) != Point{});
  }

  static MoveUpdate<Run> handle(Run, const Situation& now) {
    if (!begins(now)) return std::nullopt;
    return {{{}, steered(now, now.speed)}};
  }

  friend constexpr bool operator==(const Run&, const Run&) = default;
};

}  // namespace sidestep::sim::states
