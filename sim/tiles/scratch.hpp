#pragma once

#include <cstdint>
#include <vector>

#include "sim/tiles/surroundings.hpp"

// The lists that moves and searches work in. They are kept, so that a warm one allocates nothing.
namespace sidestep::sim {

struct MoveScratch {
  Surroundings surroundings;
  std::vector<Thing> bumped;
};

struct PlatformScratch {
  /// A body that a step is going to move.
  struct Load {
    EntityId id;
    Position at;
    std::size_t pusher = 0;  ///< An index into `pushed`.
  };

  std::vector<Load> pushed;  ///< The platform itself, and then all that it would push.
  std::vector<Load> carried;
  std::vector<EntityId> found;
  std::vector<EntityId> squished;  ///< Those that have been told.
  MoveScratch asking;
};

/// For the search for a free place.
struct PlaceScratch {
  std::vector<bool> seen;
  std::vector<Point> queue;
};

/// What a mover would find at one place.
enum class Ground : std::uint8_t {
  kOpen,
  kTricky,   ///< Something there may refuse it, so each way in and out must be asked about.
  kTrigger,  ///< It would be sent elsewhere.
  kWall,
};

struct PathScratch {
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

  std::vector<Place> places;
  std::vector<Index> buckets;       ///< A hash table of `places`.
  std::vector<std::uint64_t> open;  ///< A heap. The lowest bits of each key are a place.
};

/// A conveyor that is under a rider.
struct Belt {
  Conveyor conveyor;
  std::int64_t cover = 0;  ///< How many of the rider's pixels are on it.
  std::size_t order = 0;
  bool fed = false;  ///< Another belt under the rider runs into its side.
};

}  // namespace sidestep::sim
