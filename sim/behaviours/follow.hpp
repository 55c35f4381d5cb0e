#pragma once

#include "sim/behaviours/nearby.hpp"
#include "sim/behaviours/runner.hpp"

namespace sidestep::sim {

class FollowRunner : public Runner<&ReadyMade::follow> {
 public:
  using Runner::Runner;

  [[nodiscard]] std::optional<Course> react(const Entity& npc, const Follow& follow) const {
    const EntityId leader = nearest_of(kernel_, npc, follow.kinds, follow.sight);
    if (!leader) return std::nullopt;
    return Course::to(leader, follow.distance);
  }
};

}  // namespace sidestep::sim
