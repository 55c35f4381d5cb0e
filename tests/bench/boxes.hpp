// The work of `movement_bench`, for Sidestep and its peers alike: 24-pixel boxes at 4 pixels a
// tick, turning about once a second, among 10% walls.
#pragma once

#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>
#include <vector>

#include "sim/players/steer.hpp"

namespace sidestep::sim {

inline constexpr int kTicksPerSecond = 30;
inline constexpr int kBoxPixels = 24;
inline constexpr int kBoxPixelsPerTick = 4;

/// 512 by 512 tiles for 10,000 boxes, and as crowded for any other number.
inline std::shared_ptr<const TileMap> scattered_walls(std::int64_t boxes, Random& random) {
  const auto side = static_cast<int>(512 * std::sqrt(static_cast<double>(boxes) / 10'000));
  TileMap map{.columns = side, .rows = side, .kinds = {{}, {.solid = true}}};
  map.cells.resize(static_cast<std::size_t>(side) * side);
  for (TileKindId& cell : map.cells) cell = random.below(10) == 0 ? 1 : 0;
  return std::make_shared<TileMap>(std::move(map));
}

/// One of the eight directions.
inline Stick any_stick(Random& random) {
  const int way = random.between(0, 7);
  const int square = way < 4 ? way : way + 1;
  return {(square % 3 - 1) * kFullTilt, (square / 3 - 1) * kFullTilt};
}

inline void spawn_boxes(World& world, std::int64_t count, int lips) {
  const EntitySpec spec{.size = {kBoxPixels, kBoxPixels}, .lips = Lips::all(lips)};
  for (std::int64_t i = 0; i < count; ++i) {
    world.spawn(spec, world.find_free_place(spec.size).value());
  }
}

/// An iteration is one call of `tick`, which is given each box's stick.
template <class Tick>
void time_ticks(benchmark::State& state, Random& random, Tick tick) {
  const std::int64_t count = state.range(0);
  std::vector<Stick> sticks(count);
  for (Stick& stick : sticks) stick = any_stick(random);
  const auto turn_and_tick = [&] {
    for (std::int64_t i = 0; i < count / kTicksPerSecond; ++i) {
      sticks[random.below(count)] = any_stick(random);
    }
    tick(sticks);
  };
  // The boxes start in the middles of tiles, clear of the walls.
  for (int i = 0; i < 3 * kTicksPerSecond; ++i) turn_and_tick();
  for ([[maybe_unused]] auto iteration : state) turn_and_tick();
  state.counters["per_move"] = {static_cast<double>(state.iterations() * count),
                                benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

}  // namespace sidestep::sim
