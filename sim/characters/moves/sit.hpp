#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Sits until the button is pressed again, or there is anything else to do.
struct Sit {
  static constexpr std::string_view kName = "sit";

  static bool is_at_ease(const Situation& now) {
    return now.grounded() && ground_tilt(now) == Point{} && !now.walking &&
           now.doing <= ActionGroup::kWield;
  }

  static bool begins(const Situation& now) {
    return now.tuning.sit && now.presses(kSitButton) && is_at_ease(now);
  }

  static MoveUpdate<Sit> handle(Sit sit, const Situation& now) {
    if (!is_at_ease(now) || (sit.seated && now.presses(kSitButton))) return std::nullopt;
    return {{{.seated = true}, steered(now, {})}};
  }

  bool seated = false;  ///< Until then, the press is the one that sat it down.

  static void fields(auto& sit, auto&& visit) { visit("seated", sit.seated); }
  friend constexpr bool operator==(const Sit&, const Sit&) = default;
};

}  // namespace sidestep::sim::states
