// NPCs of 24 pixels at 4 pixels a tick, finding paths on 256 by 256 tiles.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>
#include <memory>
#include <vector>

#include "sim/players/steer.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::sim {
namespace {

constexpr int kNpcs = 1000;
constexpr int kSide = 256;
constexpr EntityKindId kNpcKind = 1;
constexpr Fixed kPace = Fixed::from_pixels(4);

using IsWall = bool (*)(Cell, Random&);

bool scattered(Cell, Random& random) { return random.below(5) == 0; }

/// Rooms of 7 by 7 tiles, with a doorway of one tile somewhere in each wall.
bool rooms(Cell cell, Random&) {
  const bool upright = cell.column % 8 == 0;
  const bool level = cell.row % 8 == 0;
  if (upright == level) return upright;
  const auto doorway = 1 + scramble((cell.column / 8 * kSide + cell.row / 8) * 2 + upright) % 7;
  return (upright ? cell.row : cell.column) % 8 != static_cast<int>(doorway);
}

World empty_world(TileMap map, const ReadyMade& nature) {
  Game game = game_of(std::make_shared<TileMap>(std::move(map)));
  const EntitySpec spec{.size = {24, 24}, .speed = kPace};
  game.entity_kinds = {{.name = "player", .spec = spec}, {.spec = spec, .ready_made = nature}};
  return World{std::make_shared<Game>(std::move(game))};
}

World npc_world(IsWall is_wall, const ReadyMade& nature) {
  Random random{1};
  TileMap map{.columns = kSide, .rows = kSide, .kinds = {{}, {.solid = true}}};
  for (int i = 0; i < kSide * kSide; ++i)
    map.cells.push_back(is_wall({i % kSide, i / kSide}, random));
  World world = empty_world(std::move(map), nature);
  for (int i = 0; i < kNpcs; ++i) {
    world.spawn({.kind = kNpcKind, .at = world.find_free_place({24, 24}).value()});
  }
  return world;
}

/// Open ground that is `tiles` away on one axis, and at most that on the other.
Position errand_for(World& world, const Entity& npc, int tiles) {
  Random& random = world.random();
  while (true) {
    Point way{random.below(2) == 0 ? -tiles : tiles, random.between(-tiles, tiles)};
    if (random.below(2) == 0) way = {way.y, way.x};
    const Point from = pixel_of(npc.position);
    const Position to = position_of({from.x + 32 * way.x, from.y + 32 * way.y});
    if (!world.hits_wall(box_for(npc.spec, to))) return to;
  }
}

/// An iteration is the first tick after every NPC has been sent somewhere.
void all_at_once(benchmark::State& state, IsWall is_wall) {
  World world = npc_world(is_wall, {});
  for (const Entity& npc : world.entities()) {
    world.walk(npc.id, Course::to(errand_for(world, npc, static_cast<int>(state.range(0)))));
  }
  const WorldState start = world.save();
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    if (!world.restore(start)) state.SkipWithError("the world was not restored");
    state.ResumeTiming();
    world.tick();
  }

  const auto count_walks = [&](auto counts) {
    return static_cast<double>(std::ranges::count_if(world.save().walks, counts));
  };
  state.counters["searched"] =
      count_walks([](const Walk& walk) { return walk.route.keep_ticks > 0; });
  int ticks = 1;
  for (; ticks < 900 && world.save().next_pathfinder != 0; ++ticks) world.tick();
  state.counters["ticks_to_search"] = ticks;
  for (; ticks < 900; ++ticks) world.tick();
  state.counters["there_in_30s"] = kNpcs - count_walks([](const Walk&) { return true; });
}

/// An iteration is one tick in which the NPCs chase 100 players who run about.
void chasing(benchmark::State& state, IsWall is_wall) {
  World world = npc_world(is_wall, {.follow = Follow{.sight = 32}});
  std::vector<std::pair<EntityId, Stick>> players(100);
  for (auto& [id, stick] : players)
    id = world.spawn({.at = world.find_free_place({24, 24}).value()});
  Random random{2};
  std::clock_t worst = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const std::clock_t start = std::clock();
    for (auto& [id, stick] : players) {
      if (random.below(30) == 0) stick = {random.between(-127, 127), random.between(-127, 127)};
      steer(world, id, stick, kPace);
    }
    world.tick();
    worst = std::max(worst, std::clock() - start);
  }
  state.counters["worst_tick_ms"] = 1000.0 * static_cast<double>(worst) / CLOCKS_PER_SEC;
  state.counters["walking"] = static_cast<double>(world.save().walks.size());
}

enum class Throng { kSpread, kPiled, kWalledIn, kPiledAndWalledIn };

/// An iteration is one tick in which the NPCs follow one player on open ground.
void following(benchmark::State& state, Throng throng) {
  const bool walled = throng == Throng::kWalledIn || throng == Throng::kPiledAndWalledIn;
  const bool piled = throng == Throng::kPiled || throng == Throng::kPiledAndWalledIn;
  TileMap map{.columns = kSide, .rows = kSide, .kinds = {{}, {.solid = true}}};
  map.cells.resize(std::size_t{kSide} * kSide);
  for (int i = 0; i < 9; ++i) {
    map.cells[map.index_of({127 + i % 3, 127 + i / 3})] = walled && i != 4;
  }
  World world = empty_world(std::move(map), {.follow = Follow{.sight = 64}});
  world.spawn({.at = position_of({128 * 32 + 4, 128 * 32 + 4})});
  for (int i = 0; i < kNpcs; ++i) {
    const Cell cell = piled ? Cell{112, 128} : Cell{82 + i % 32 * 3, 82 + i / 32 * 3};
    const bool in_wall = std::abs(cell.column - 128) < 2 && std::abs(cell.row - 128) < 2;
    const int column = in_wall ? 126 : cell.column;
    world.spawn({.kind = kNpcKind, .at = position_of({column * 32 + 4, cell.row * 32 + 4})});
  }
  std::clock_t worst = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const std::clock_t start = std::clock();
    world.tick();
    worst = std::max(worst, std::clock() - start);
  }
  state.counters["worst_tick_ms"] = 1000.0 * static_cast<double>(worst) / CLOCKS_PER_SEC;
  state.counters["within_4_tiles"] =
      static_cast<double>(world.entities_in(box_at({124 * 32, 124 * 32}, {288, 288})).size() - 1);
}

void for_ten_seconds(benchmark::internal::Benchmark* run) {
  run->Iterations(300)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(following, spread, Throng::kSpread)->Apply(for_ten_seconds);
BENCHMARK_CAPTURE(following, piled, Throng::kPiled)->Apply(for_ten_seconds);
BENCHMARK_CAPTURE(following, walled_in, Throng::kWalledIn)->Apply(for_ten_seconds);
BENCHMARK_CAPTURE(following, piled_and_walled_in, Throng::kPiledAndWalledIn)
    ->Apply(for_ten_seconds);
BENCHMARK_CAPTURE(all_at_once, scattered, scattered)
    ->Arg(16)
    ->Arg(32)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(all_at_once, rooms, rooms)->Arg(16)->Arg(32)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(chasing, scattered, scattered)->Iterations(900)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(chasing, rooms, rooms)->Iterations(900)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace sidestep::sim
