#pragma once

#include <cstdint>
#include <vector>

#include "sim/kernel/geometry.hpp"

namespace sidestep::sim {

class Terrain;

/// What a mover would find at one place.
enum class Ground : std::uint8_t {
  kOpen,
  kTricky,   ///< Something there may refuse it, so each way in and out must be asked about.
  kTrigger,  ///< It would be sent elsewhere.
  kWall,
};

/// A* over a `Terrain`. It keeps its lists, so that a warm search allocates nothing.
class PathFinder {
 public:
  /// Replaces `route`, and says how much work that was, in places.
  int find(Terrain& terrain, const PathGoal& goal, Route& route);

 private:
  using Index = std::uint16_t;
  static constexpr Index kNone = UINT16_MAX;

  struct Place {
    Cell cell;
    std::uint32_t cost = UINT32_MAX;
    Index parent = kNone;
    Index bucket = 0;
    Ground ground = Ground::kOpen;
    bool closed = false;
  };

  void start(const PathGoal& goal);
  /// Lets the path start at a place beside the mover, if it can get there.
  void seed(Cell cell);
  /// Looks at the place if it is new.
  Index place_at(Cell cell);
  void reach(Index index, std::uint32_t cost, Index parent);
  /// True if the goal is in the way of a step from here.
  bool expand(Index index);
  [[nodiscard]] std::uint32_t estimate(Cell cell) const;
  void trace(Index last, Route& route) const;

  Terrain* terrain_ = nullptr;
  Cell goal_;
  int goal_margin_ = 0;  ///< How many places from `goal_` are near enough.
  bool shortest_ = false;
  int work_ = 0;
  int work_per_place_ = 1;
  std::vector<Place> places_;
  std::vector<Index> buckets_;       ///< A hash table of `places_`.
  std::vector<std::uint64_t> open_;  ///< A heap. The lowest bits of each key are a place.
};

}  // namespace sidestep::sim
