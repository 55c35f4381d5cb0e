#include "sim/sectors/room/fit_near.hpp"

#include <algorithm>
#include <vector>

#include "sim/core/aim.hpp"
#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

std::optional<Position> fit_near(const Kernel& kernel, const Entity& visitor, Probe::Sees sees) {
  const LevelId level = visitor.position.level;
  const sectors::Space space = live_sectors(kernel).space(level);
  Probe probe{kernel, visitor, sees};
  const sectors::Body& body = probe.body();
  const sectors::MoveOptions& options = probe.options();
  const auto is_wall = [&](const sectors::Hit& hit) {
    const std::optional<sectors::Opening> gap = sectors::opening(space, hit.line);
    return !gap || gap->range < body.height || gap->bottom > body.z + options.step ||
           options.is_stopped_by(space.layout.line(hit.line), hit.line);
  };
  std::vector<sectors::Hit> hits;
  std::optional<Position> down_a_drop;
  for (const int eighths : {0, 1, 2, 4, 6, 8, 12}) {
    const std::int64_t distance = visitor.spec.size.width * eighths / 8;
    for (const int facing : {0, 2, 4, 6, 1, 3, 5, 7}) {
      const Point way = way_of(static_cast<Facing>(facing));
      const sectors::Vec there = body.at + sectors::units(way.x * distance, way.y * distance);
      const std::optional<Fixed> z = probe.fit_at(there, kBelowAllFloors);
      if (!z) continue;
      const Position place = origin_at(visitor.spec, there, *z, level);
      if (distance == 0) return place;
      if (*z > body.z + options.step) continue;
      sectors::trace(space.layout, body.at, there, hits);
      if (std::ranges::any_of(hits, is_wall)) continue;
      if (*z >= body.z - options.step) return place;
      if (!down_a_drop) down_a_drop = place;
    }
  }
  return down_a_drop;
}

}  // namespace sidestep::sim
