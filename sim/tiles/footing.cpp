#include "sim/tiles/footing.hpp"

namespace sidestep::sim {
namespace {

bool is_held_up_with(Stepper& stepper, Gait gait) {
  const Gait own = stepper.gait();
  stepper.set_gait(gait);
  const bool held = is_held_up(stepper);
  stepper.set_gait(own);
  return held;
}

}  // namespace

Contacts feel_footing(Stepper& stepper) {
  if (!is_held_up(stepper)) return {};
  Contacts contacts{.floor = true, .one_way = !is_held_up_with(stepper, Gait::kDrop)};
  const Step down = stepper.step_up(-1);
  std::int64_t most = 0;
  stepper.for_each_obstacle(down, [&](const Nearby& obstacle) {
    const std::int64_t under = shared_area(obstacle.box, down.to);
    if (under <= most) return;
    most = under;
    const auto* tile = std::get_if<Tile>(&obstacle.thing);
    const auto* id = std::get_if<EntityId>(&obstacle.thing);
    contacts.grip = tile ? stepper.tiles().kind(tile->kind).grip : kUsualGrip;
    contacts.standing_on = id ? *id : EntityId{};
  });
  return contacts;
}

bool is_dropping_through(Stepper& stepper) {
  return stepper.gait() == Gait::kDrop && !is_held_up(stepper) &&
         is_held_up_with(stepper, Gait::kAir);
}

}  // namespace sidestep::sim
