#pragma once

#include <optional>

#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

/// The elevations at the two ends of a ray.
struct Rise {
  Fixed from;
  Fixed to;
};

struct Ray {
  Point from;
  Point to;
  LevelId level = 0;
  LayerSet mask = kAllLayers;  ///< It is stopped by solid things on these layers.
  bool hits_entities = true;
  EntityId ignored;  ///< Such as whoever casts it.
  /// If given, the ray runs between these elevations, and passes over and under things. Otherwise
  /// only what fills every height stops it: a wall, a shut door, or any solid entity.
  std::optional<Rise> rise;
};

struct RayHit {
  Thing thing;  ///< May be a tile beyond the map's edge; among sectors, a line or a sector.
  Point at;     ///< The first of the thing's solid pixels on the ray.
  friend bool operator==(const RayHit&, const RayHit&) = default;
};

}  // namespace sidestep::sim
