#include "sim/players/steer.hpp"

#include "sim/world/parts.hpp"

namespace sidestep::sim {

MoveResult steer(World& world, EntityId id, Stick stick, Fixed speed) {
  return world.parts().walks.steer(id, stick, speed);
}

}  // namespace sidestep::sim
