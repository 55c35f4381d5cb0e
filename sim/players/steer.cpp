#include "sim/players/steer.hpp"

#include "sim/navigation/steering.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {

MoveResult steer(World& world, EntityId id, Stick stick, Fixed speed) {
  return steer(world.parts().kernel, world.parts().walks, id, stick, speed);
}

}  // namespace sidestep::sim
