#pragma once

#include <optional>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// What a geometry has looked at pixel by pixel, besides entities.
struct RayScan {
  bool walls = false;
  bool floors = false;
  std::optional<Box> within;  ///< Where the scan ends, if no wall is sure to end it.
};

/// Looks at each pixel of the ray as far as `end`.
[[nodiscard]] std::optional<RayHit> scan_ray(const Kernel& kernel, const Ray& ray, Point end,
                                             const RayScan& scan);

/// See sim/queries/queries.hpp.
[[nodiscard]] bool in_sight(const Kernel& kernel, const Entity& a, const Entity& b, LayerSet mask);

}  // namespace sidestep::sim
