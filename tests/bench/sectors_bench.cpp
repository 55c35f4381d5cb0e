// Moves of a player on the Freedoom level that has the most lines.

#include <benchmark/benchmark.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "config/maps/loading.hpp"
#include "sim/core/random.hpp"
#include "sim/sectors/moves.hpp"
#include "tests/support/sample_maps.hpp"

namespace sidestep::sim::sectors {
namespace {

/// Too many for the processor to learn their branches.
constexpr std::size_t kMoves = 1 << 16;

struct Move {
  Body body;
  Vec by;
};

config::Level largest_level() {
  config::Level largest;
  for (const char* name : {"freedoom1.wad", "freedoom2.wad"}) {
    config::Budget budget{{}};
    config::Warnings warnings;
    const config::Source wad = budget.read(*test::freedoom_dir() / name);
    for (const config::Level& level : read_sector_levels(wad, std::nullopt, budget, warnings)) {
      if (largest.sectors && level.sectors->lines.size() <= largest.sectors->lines.size()) continue;
      largest = level;
    }
  }
  return largest;
}

/// Players set out from where things stand, and run at up to 16 units a tic on each axis, turning
/// every 20 tics or so. Their moves are shuffled, so that no two in a row are in the same place.
std::vector<Move> record_moves(const Space& space, bool only_failing) {
  const std::vector<MapThing>& things = space.layout.map().things;
  Random random{1};
  const auto speed = [&] { return Fixed{random.between(-(16 << 16), 16 << 16)}; };
  std::vector<Move> moves;
  Attempt attempt;
  Slide result;
  while (moves.size() < kMoves) {
    Move move{{vec_of(things[random.below(things.size())].at)}, {speed(), speed()}};
    check(space, move.body, move.body.at, {}, attempt.place);
    move.body.z = attempt.place.floor;
    try_move(space, move.body, move.body.at, {}, attempt);
    for (int tic = 0; tic < 100 && !attempt.blocked && moves.size() < kMoves; ++tic) {
      if (random.below(20) == 0) move.by = {speed(), speed()};
      slide(space, move.body, move.by, {}, result);
      if (result.blocked || !only_failing) moves.push_back(move);
      move.body.at = result.at;
      move.body.z = result.place.floor;
    }
  }
  for (std::size_t i = moves.size() - 1; i > 0; --i)
    std::swap(moves[i], moves[random.below(i + 1)]);
  return moves;
}

template <class Make>
void time_moves(benchmark::State& state, bool only_failing, Make make) {
  if (!test::freedoom_dir()) return state.SkipWithError("needs the freedoom package");
  static const config::Level level = largest_level();
  SectorMap map = *level.sectors;
  if (state.range(0) == 0) map.nodes.clear();
  const Layout layout{std::make_shared<const SectorMap>(map)};
  const std::vector<Planes> planes = planes_of(map);
  const Space space{layout, planes};
  const std::vector<Move> moves = record_moves(space, only_failing);
  const MoveOptions options;
  std::size_t made = 0;
  std::size_t blocked = 0;
  for ([[maybe_unused]] auto iteration : state)
    blocked += make(space, moves[made++ % kMoves], options);
  state.counters["blocked"] = static_cast<double>(blocked) / static_cast<double>(made);
  state.SetLabel(level.name + ", " + std::to_string(map.lines.size()) + " lines");
}

void try_moves(benchmark::State& state) {
  Attempt attempt;
  time_moves(state, false, [&](const Space& space, const Move& move, const MoveOptions& options) {
    try_move(space, move.body, move.body.at + move.by, options, attempt);
    return attempt.blocked.has_value();
  });
}

void failing_slides(benchmark::State& state) {
  Slide result;
  time_moves(state, true, [&](const Space& space, const Move& move, const MoveOptions& options) {
    slide(space, move.body, move.by, options, result);
    return result.blocked.has_value();
  });
}

BENCHMARK(try_moves)->ArgName("nodes")->Arg(1)->Arg(0);
BENCHMARK(failing_slides)->ArgName("nodes")->Arg(1)->Arg(0);

}  // namespace
}  // namespace sidestep::sim::sectors
