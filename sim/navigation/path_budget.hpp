#pragma once

#include <cstdint>
#include <utility>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// Shares out one tick's searching. Whoever is turned away is first in the next tick.
class PathBudget {
 public:
  /// `next_walker` is whose turn is next, and lasts from tick to tick. `ordered` rises by the
  /// places that are looked at for walks which a call started.
  PathBudget(Kernel& kernel, std::uint64_t& next_walker, std::uint64_t& ordered)
      : kernel_{kernel},
        ordered_{ordered},
        usual_{next_walker, kMaxPathPlacesPerTick},
        long_{kernel.turns.long_searches, kMaxLongPathPlacesPerTick} {}

  /// Replaces the walk's route. False if the walker must wait. Walkers must come oldest first.
  bool find_route(const Entity& walker, PathGoal goal, Walk& walk) {
    Route& route = walk.route;
    Share& share = route.long_search ? long_ : usual_;
    if (!share.admits(walker)) return false;
    // Or a thousand who cannot reach their leader would take seconds to set out.
    if (walk.ready_made && !route.long_search && share.places_left < kMaxPathPlacesPerTick / 2) {
      // A search stops up to a place's neighbours short of its limit.
      goal.most_places = kQuickPathPlaces + 8;
    }
    const Work before = kernel_.work;
    const int places = kernel_.geometry->find_route(walker, goal, route);
    const auto cost = static_cast<std::int64_t>((kernel_.work - before) / kWorkPerPlace);
    share.places_left -= cost;
    if (!walk.ready_made) ordered_ += places;
    route.keep_ticks = kLeastKeepTicks + places / kPlacesPerKeepTick;
    route.long_search = !route.arrives || places >= kQuickPathPlaces || cost >= kMaxPathPlaces / 2;
    return true;
  }

 private:
  /// A path is kept for this many ticks, and for one more for each so many places that it took.
  static constexpr int kLeastKeepTicks = 8;
  static constexpr int kPlacesPerKeepTick = 128;

  struct Share {
    std::uint64_t& next_turn;
    std::int64_t places_left;
    /// Walkers born before this have had theirs.
    std::uint64_t turn = std::exchange(next_turn, 0);

    [[nodiscard]] bool admits(const Entity& walker) {
      if (walker.born < turn) return false;
      if (places_left <= 0 && next_turn == 0) next_turn = walker.born;
      return places_left > 0;
    }
  };

  Kernel& kernel_;
  std::uint64_t& ordered_;
  Share usual_;
  Share long_;
};

}  // namespace sidestep::sim
