#pragma once

#include <variant>
#include <vector>

#include "sim/core/id.hpp"
#include "sim/core/position.hpp"

namespace sidestep::sim {

/// An entity, on which the mover centres itself, or a place for the mover's origin.
using Target = std::variant<EntityId, Position>;

/// Where a step or a walk goes. Ranges are in tiles, as `get_dist` counts them.
struct Course {
  enum class Aim : std::uint8_t { kAlong, kTowards, kTo, kAway, kRandom };

  Aim aim = Aim::kAlong;
  Facing direction = Facing::kSouth;
  Target target;
  int range = 0;

  /// `step` and `walk`.
  static constexpr Course along(Facing direction) { return {.direction = direction}; }
  /// Straight at the target, and never past it.
  static constexpr Course towards(Target target) {
    return {.aim = Aim::kTowards, .target = target};
  }
  /// By a path that the box fits, until within `min`. At 0 it goes all the way.
  static constexpr Course to(Target target, int min = 0) {
    return {.aim = Aim::kTo, .target = target, .range = min};
  }
  /// Away from the target, for as long as it is within `max`.
  static constexpr Course away(Target target, int max = 5) {
    return {.aim = Aim::kAway, .target = target, .range = max};
  }
  /// In a direction that the world's generator picks.
  static constexpr Course random() { return {.aim = Aim::kRandom}; }

  friend constexpr bool operator==(const Course&, const Course&) = default;
};

/// A path that a walk has found, and is following.
struct Route {
  std::vector<Point> turns;  ///< Places for the walker's origin. The next is last.
  Point goal;                ///< Where the walker was to end up when the path was found.
  bool arrives = false;      ///< If not, it ends as near as the search got.
  int keep_ticks = 0;        ///< No new path is looked for until these have passed.
  bool long_search = false;  ///< The search failed, or was too long to be quick.
  friend bool operator==(const Route&, const Route&) = default;
};

struct Walk {
  EntityId walker;
  Course course;
  int lag = 1;  ///< Ticks from one step to the next.
  Fixed speed;
  int wait_ticks = 0;
  bool ready_made = false;  ///< It is an NPC's own idea.
  Route route;
  friend bool operator==(const Walk&, const Walk&) = default;
};

/// One search for a path looks at no more places than this, and then makes do with the nearest.
inline constexpr int kMaxPathPlaces = 4096;
/// Once a tick's walks have looked at this many places, those that need a path wait their turn.
inline constexpr int kMaxPathPlacesPerTick = 10 * kMaxPathPlaces;
/// Once half of those are used, an NPC's own search looks at only about this many.
inline constexpr int kQuickPathPlaces = 512;
/// Walks whose last search failed, or was longer than that, share these instead, and so hold up no
/// others.
inline constexpr int kMaxLongPathPlacesPerTick = 2 * kMaxPathPlaces;

}  // namespace sidestep::sim
