#include "sim/players/steer.hpp"

#include "sim/navigation/steps.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {

MoveResult steer(World& world, EntityId id, Stick stick, Fixed speed) {
  const Kernel& kernel = world.parts().kernel;
  const Entity* mover = kernel.living(id);
  if (mover && speed > Fixed{}) speed = paced_speed(kernel, *mover, speed);
  return world.parts().walks.steer(id, stick, speed);
}

}  // namespace sidestep::sim
