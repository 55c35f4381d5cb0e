#include "sim/navigation/steering.hpp"

#include <algorithm>
#include <cstdlib>

#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/navigation/walks.hpp"

namespace sidestep::sim {
namespace {

MoveResult steer_by_tiles(Kernel& kernel, Walks& walks, EntityId id, Point tilt, Fixed speed) {
  if (Motion& motion = kernel.at(id).motion; motion.rest_ticks > 0) {
    --motion.rest_ticks;
    return {Outcome::kDone};
  }
  if (tilt == Point{} || speed == Fixed{}) return {Outcome::kDone};

  const Point way = std::abs(tilt.x) >= std::abs(tilt.y) ? Point{tilt.x, 0} : Point{0, tilt.y};
  const MoveResult result = walks.step(id, Course::along(facing_of(way)), speed);
  if (result.moved > 0 && kernel.entities.alive(id)) {
    Motion& motion = kernel.at(id).motion;
    motion.rest_ticks = std::max<std::uint16_t>(motion.glide_ticks, 1) - 1;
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

MoveResult steer(Kernel& kernel, Walks& walks, EntityId id, Stick stick, Fixed speed) {
  if (!kernel.entities.alive(id)) return {Outcome::kRefused};
  const Point tilt{std::clamp(stick.x, -kFullTilt, kFullTilt),
                   std::clamp(stick.y, -kFullTilt, kFullTilt)};
  speed = std::clamp(speed, Fixed{}, kTopSpeed);
  if (kernel.at(id).spec.tile_mover) return steer_by_tiles(kernel, walks, id, tilt, speed);
  if (tilt == Point{}) return {Outcome::kDone};

  if (std::abs(tilt.x) == std::abs(tilt.y)) line_up(kernel, id, tilt);
  return slide_along(kernel, id, velocity_of(tilt, speed), tilt);
}

}  // namespace sidestep::sim
