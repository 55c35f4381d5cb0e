#pragma once

#include "sim/behaviours/nearby.hpp"
#include "sim/behaviours/runner.hpp"

namespace sidestep::sim {

class FleeRunner : public Runner<&ReadyMade::flee> {
 public:
  using Runner::Runner;

  [[nodiscard]] std::optional<Course> react(const Entity& npc, const Flee& flee) const {
    const EntityId threat = nearest_of(kernel_, npc, flee.kinds, flee.sight);
    if (!threat) return std::nullopt;
    return Course::away(threat, flee.sight);
  }
};

}  // namespace sidestep::sim
