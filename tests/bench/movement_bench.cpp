// 24-pixel boxes at 4 pixels a tick, turning about once a second, among 10% walls.

#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>
#include <vector>

#include "sim/players/steer.hpp"

namespace sidestep::sim {
namespace {

constexpr int kTicksPerSecond = 30;
constexpr Fixed kBoxSpeed = Fixed::from_pixels(4);

/// 512 by 512 tiles for 10,000 boxes, and as crowded for any other number.
std::shared_ptr<const TileMap> scattered_walls(std::int64_t boxes, Random& random) {
  const auto side = static_cast<int>(512 * std::sqrt(static_cast<double>(boxes) / 10'000));
  TileMap map{.columns = side, .rows = side, .kinds = {{}, {.solid = true}}};
  map.cells.resize(static_cast<std::size_t>(side) * side);
  for (TileKindId& cell : map.cells) cell = random.below(10) == 0 ? 1 : 0;
  return std::make_shared<TileMap>(std::move(map));
}

/// One of the eight directions.
Stick any_stick(Random& random) {
  const int way = random.between(0, 7);
  const int square = way < 4 ? way : way + 1;
  return {(square % 3 - 1) * kFullTilt, (square / 3 - 1) * kFullTilt};
}

MoveResult slide_box(World& world, EntityId id, Stick stick) {
  const Fixed pace = stick.x != 0 && stick.y != 0 ? Fixed::from_decimal(2.8284) : kBoxSpeed;
  return world.slide(id, {{pace.raw * (stick.x / kFullTilt)}, {pace.raw * (stick.y / kFullTilt)}});
}

MoveResult steer_box(World& world, EntityId id, Stick stick) {
  return steer(world, id, stick, kBoxSpeed);
}

/// An iteration is one tick.
void boxes(benchmark::State& state, MoveResult (*move)(World&, EntityId, Stick), int lips,
           bool listening) {
  Random random{1};
  const std::int64_t count = state.range(0);
  Behaviours behaviours;
  if (listening) {
    behaviours.entities = {2, std::make_shared<Behaviour>()};
    behaviours.tiles = {behaviours.entities};
  }
  World world{scattered_walls(count, random), 1, behaviours};
  std::vector<Stick> sticks;
  for (std::int64_t i = 0; i < count; ++i) {
    const EntitySpec spec{.size = {24, 24}, .lips = Lips::all(lips)};
    world.spawn(spec, world.find_free_place(spec.size).value());
    sticks.push_back(any_stick(random));
  }

  double blocked = 0;
  const auto tick = [&] {
    for (std::int64_t i = 0; i < count / kTicksPerSecond; ++i) {
      sticks[random.below(count)] = any_stick(random);
    }
    for (const Entity& box : world.entities()) {
      blocked += move(world, box.id, sticks[box.id.slot]).outcome == Outcome::kBlocked;
    }
  };
  // The boxes start in the middles of tiles, clear of the walls.
  for (int i = 0; i < 3 * kTicksPerSecond; ++i) tick();
  blocked = 0;
  for ([[maybe_unused]] auto iteration : state) tick();

  const auto moves = static_cast<double>(state.iterations() * count);
  state.counters["per_move"] = {moves, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
  state.counters["blocked"] = blocked / moves;
}

BENCHMARK_CAPTURE(boxes, slide, slide_box, 0, false)->Arg(10'000)->Arg(100'000);
BENCHMARK_CAPTURE(boxes, steer_with_lips, steer_box, 8, false)->Arg(10'000);
BENCHMARK_CAPTURE(boxes, slide_with_hooks_on_everything, slide_box, 0, true)->Arg(10'000);

}  // namespace
}  // namespace sidestep::sim
