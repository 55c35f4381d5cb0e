#include "tests/bench/boxes.hpp"

namespace sidestep::sim {
namespace {

constexpr Fixed kBoxSpeed = Fixed::from_pixels(kBoxPixelsPerTick);

MoveResult slide_box(World& world, EntityId id, Stick stick) {
  const Fixed pace = stick.x != 0 && stick.y != 0 ? Fixed::from_decimal(2.8284) : kBoxSpeed;
  return world.slide(id, {{pace.raw * (stick.x / kFullTilt)}, {pace.raw * (stick.y / kFullTilt)}});
}

MoveResult steer_box(World& world, EntityId id, Stick stick) {
  return steer(world, id, stick, kBoxSpeed);
}

void boxes(benchmark::State& state, MoveResult (*move)(World&, EntityId, Stick), int lips,
           bool listening) {
  Random random{1};
  Behaviours behaviours;
  if (listening) {
    behaviours.entities = {2, std::make_shared<Behaviour>()};
    behaviours.tiles = {behaviours.entities};
  }
  World world{scattered_walls(state.range(0), random), 1, behaviours};
  spawn_boxes(world, state.range(0), lips);
  double blocked = 0;
  time_ticks(state, random, [&](const std::vector<Stick>& sticks) {
    blocked = 0;
    for (const Entity& box : world.entities()) {
      blocked += move(world, box.id, sticks[box.id.slot]).outcome == Outcome::kBlocked;
    }
  });
  state.counters["blocked"] = blocked / static_cast<double>(state.range(0));
}

BENCHMARK_CAPTURE(boxes, slide, slide_box, 0, false)->Arg(10'000)->Arg(100'000);
BENCHMARK_CAPTURE(boxes, steer_with_lips, steer_box, 8, false)->Arg(10'000);
BENCHMARK_CAPTURE(boxes, slide_with_hooks_on_everything, slide_box, 0, true)->Arg(10'000);

}  // namespace
}  // namespace sidestep::sim
