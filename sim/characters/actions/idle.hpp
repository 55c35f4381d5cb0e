#pragma once

#include "sim/characters/physics.hpp"

namespace sidestep::sim::states {

/// What is left when no other action applies, so it never ends by itself.
struct Idle {
  static constexpr std::string_view kName = "idle";
  static constexpr ActionGroup kGroup = ActionGroup::kIdle;

  static bool begins(const Situation&) { return true; }
  static ActionUpdate<Idle> handle(Idle, const Situation&) { return {{{}, {}}}; }

  friend constexpr bool operator==(const Idle&, const Idle&) = default;
};

}  // namespace sidestep::sim::states
