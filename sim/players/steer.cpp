#include "sim/players/steer.hpp"

#include <algorithm>
#include <cstdlib>

#include "sim/core/aim.hpp"

namespace sidestep::sim {
namespace {

MoveResult steer_by_tiles(World& world, const Entity& entity, Point tilt, Fixed speed) {
  const EntityId id = entity.id;
  Motion motion = entity.motion;
  if (motion.rest_ticks > 0) {
    --motion.rest_ticks;
    world.set_motion(id, motion);
    return {Outcome::kDone};
  }
  if (tilt == Point{} || speed == Fixed{}) return {Outcome::kDone};

  const Point way = std::abs(tilt.x) >= std::abs(tilt.y) ? Point{tilt.x, 0} : Point{0, tilt.y};
  const MoveResult result = world.step(id, Course::along(facing_of(way)), speed);
  if (result.moved > 0 && world.entities().alive(id)) {
    motion = world.find(id)->motion;
    motion.rest_ticks = std::max<std::uint16_t>(motion.glide_ticks, 1) - 1;
    world.set_motion(id, motion);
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

void line_up(World& world, const Entity& entity, Point way) {
  Motion motion = entity.motion;
  motion.remainder = lined_up(motion.remainder, way);
  world.set_motion(entity.id, motion);
}

MoveResult steer(World& world, EntityId id, Stick stick, Fixed speed) {
  const EntityTable& entities = world.entities();
  if (!entities.alive(id)) return {Outcome::kRefused};
  const Entity& entity = entities.at(id.slot);
  const Point tilt{std::clamp(stick.x, -kFullTilt, kFullTilt),
                   std::clamp(stick.y, -kFullTilt, kFullTilt)};
  speed = std::clamp(speed, Fixed{}, kTopSpeed);
  if (entity.spec.tile_mover) return steer_by_tiles(world, entity, tilt, speed);
  if (tilt == Point{}) return {Outcome::kDone};

  if (std::abs(tilt.x) == std::abs(tilt.y)) line_up(world, entity, tilt);
  return world.slide_along(id, velocity_of(tilt, speed), tilt);
}

}  // namespace sidestep::sim
