#include <cstdlib>

#include "sim/core/aim.hpp"
#include "sim/kernel/change.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/navigation/steps.hpp"
#include "sim/navigation/walks.hpp"

namespace sidestep::sim {

MoveResult Walks::steer_by_tiles(EntityId id, Point tilt, Fixed speed) {
  if (Motion& motion = kernel_.at(id).motion; motion.rest_ticks > 0) {
    --motion.rest_ticks;
    return {Outcome::kDone};
  }
  if (tilt == Point{} || speed == Fixed{}) return {Outcome::kDone};

  const Point way = std::abs(tilt.x) >= std::abs(tilt.y) ? Point{tilt.x, 0} : Point{0, tilt.y};
  const Entity* mover = Change{kernel_, id}.entity();
  if (!mover) return {Outcome::kRefused};
  const MoveResult result =
      take_step(kernel_, *mover, Course::along(facing_of(way)), {}, {}, speed);
  if (result.moved > 0 && kernel_.entities.alive(id)) {
    Motion& motion = kernel_.at(id).motion;
    motion.rest_ticks = std::max<std::uint16_t>(motion.glide_ticks, 1) - 1;
  }
  return result;
}

MoveResult Walks::steer(EntityId id, Stick stick, Fixed speed) {
  if (!kernel_.entities.alive(id)) return {Outcome::kRefused};
  const Point tilt{std::clamp(stick.x, -kFullTilt, kFullTilt),
                   std::clamp(stick.y, -kFullTilt, kFullTilt)};
  speed = std::clamp(speed, Fixed{}, kTopSpeed);
  if (kernel_.at(id).spec.tile_mover) return steer_by_tiles(id, tilt, speed);
  if (tilt == Point{}) return {Outcome::kDone};

  if (std::abs(tilt.x) == std::abs(tilt.y)) line_up(kernel_, id, tilt);
  return slide_along(kernel_, id, velocity_of(tilt, speed), tilt);
}

}  // namespace sidestep::sim
