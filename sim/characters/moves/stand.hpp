#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// On the ground with the stick centred, coming to rest. It is what is left when no other move
/// state applies, so it never ends by itself.
struct Stand {
  static constexpr std::string_view kName = "stand";

  static bool begins(const Situation&) { return true; }

  static MoveUpdate<Stand> handle(Stand, const Situation& now) {
    return {{{}, steered(now, now.speed)}};
  }

  friend constexpr bool operator==(const Stand&, const Stand&) = default;
};

}  // namespace sidestep::sim::states
