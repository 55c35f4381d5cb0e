#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// Falls slowly while the button is held.
struct Glide {
  static constexpr std::string_view kName = "glide";

  static bool begins(const Situation& now) {
    return now.tuning.glide.enabled && now.holds(kGlideButton) && !now.contacts.floor &&
           now.velocity.up <= Fixed{};
  }

  static MoveUpdate<Glide> handle(Glide, const Situation& now) {
    if (!begins(now)) return std::nullopt;
    return {{{}, flying(now, steered(now, now.speed), {now.velocity.up, now.tuning.glide.speed})}};
  }

  friend constexpr bool operator==(const Glide&, const Glide&) = default;
};

}  // namespace sidestep::sim::states
