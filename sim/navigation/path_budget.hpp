#pragma once

#include <cstdint>

#include "sim/kernel/course.hpp"
#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// Shares out one tick's searching. Whoever is turned away is first in the next tick.
class PathBudget {
 public:
  /// `next_walker` is whose turn is next, and lasts from tick to tick. `ordered` rises by the
  /// places that are looked at for walks which a call started.
  PathBudget(Kernel& kernel, std::uint64_t& next_walker, std::uint64_t& ordered);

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

  Kernel& kernel_;
  std::uint64_t& ordered_;
  Share usual_;
  Share long_;
};

}  // namespace sidestep::sim
