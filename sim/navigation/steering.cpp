#include "sim/navigation/steering.hpp"

#include <algorithm>
#include <cstdlib>

#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/kernel/spawns.hpp"
#include "sim/navigation/walks.hpp"

namespace sidestep::sim {
namespace {

MoveResult steer_by_tiles(Kernel& kernel, Walks& walks, const Entity& entity, Point tilt,
                          Fixed speed) {
  const EntityId id = entity.id;
  Motion motion = entity.motion;
  if (motion.rest_ticks > 0) {
    --motion.rest_ticks;
    set_motion(kernel, id, motion);
    return {Outcome::kDone};
  }
  if (tilt == Point{} || speed == Fixed{}) return {Outcome::kDone};

  const Point way = std::abs(tilt.x) >= std::abs(tilt.y) ? Point{tilt.x, 0} : Point{0, tilt.y};
  const MoveResult result = walks.step(id, Course::along(facing_of(way)), speed);
  if (result.moved > 0 && kernel.entities.alive(id)) {
    motion = kernel.entities.find(id)->motion;
    motion.rest_ticks = std::max<std::uint16_t>(motion.glide_ticks, 1) - 1;
    set_motion(kernel, id, motion);
  }
  return result;
}

}  // namespace

Offset velocity_of(Point tilt, Fixed speed) {
  constexpr std::int64_t kFull = kFullTilt * kLengthScale;
  const std::int64_t length = length_of(tilt);
  const Point way = snapped(tilt);
  if (way.x == 0 || way.y == 0) {
    return velocity_along(way, {speed.raw * std::min(length, kFull) / kFull});
  }
  const std::int64_t scale = std::max(length, kFull);
  return {{speed.raw * way.x * kLengthScale / scale}, {speed.raw * way.y * kLengthScale / scale}};
}

void line_up(Kernel& kernel, const Entity& entity, Point way) {
  Motion motion = entity.motion;
  motion.remainder = lined_up(motion.remainder, way);
  set_motion(kernel, entity.id, motion);
}

MoveResult steer(Kernel& kernel, Walks& walks, EntityId id, Stick stick, Fixed speed) {
  const EntityTable& entities = kernel.entities;
  if (!entities.alive(id)) return {Outcome::kRefused};
  const Entity& entity = entities.at(id.slot);
  const Point tilt{std::clamp(stick.x, -kFullTilt, kFullTilt),
                   std::clamp(stick.y, -kFullTilt, kFullTilt)};
  speed = std::clamp(speed, Fixed{}, kTopSpeed);
  if (entity.spec.tile_mover) return steer_by_tiles(kernel, walks, entity, tilt, speed);
  if (tilt == Point{}) return {Outcome::kDone};

  if (std::abs(tilt.x) == std::abs(tilt.y)) line_up(kernel, entity, tilt);
  return slide_along(kernel, id, velocity_of(tilt, speed), tilt);
}

}  // namespace sidestep::sim
