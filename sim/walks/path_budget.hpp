#pragma once

#include <cstdint>

#include "sim/walks/course.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {

/// Shares out one tick's searching. Whoever is turned away is first in the next tick.
class PathBudget {
 public:
  explicit PathBudget(Engine& engine);

  /// Replaces the walk's route. False if the walker must wait. Walkers must come oldest first.
  bool find_route(const Entity& walker, PathGoal goal, Walk& walk);

 private:
  struct Share {
    Share(std::uint64_t& next, int places);
    [[nodiscard]] bool admits(const Entity& walker);

    std::uint64_t& next_turn;
    std::uint64_t turn;  ///< Walkers born before this have had theirs.
    std::int64_t places_left;
  };

  Engine& engine_;
  Share usual_;
  Share long_;
};

}  // namespace sidestep::sim
