// What one snapshot costs a predicting client that is six inputs ahead, by the entities in view.

#include <benchmark/benchmark.h>

#include "sim/predict/payloads.hpp"
#include "sim/predict/predictor.hpp"
#include "tests/sim/predict/course.hpp"

namespace sidestep::sim {
namespace {

void reconcile_a_snapshot(benchmark::State& state) {
  const std::string row(64, '.');
  const Game game = test::course_of({std::vector<std::string_view>(64, row)});
  const std::string body = pack_body(game, {.spec = game.spec_of(kPlayerKind)});
  World world{std::make_shared<Game>(game)};
  std::string own;
  pack_own(world, *world.find(world.spawn(Placement{})), 0, own);

  Predictor predictor{{game, 30}};
  for (std::uint32_t sequence = 1; sequence <= 6; ++sequence)
    predictor.input(sequence, {{127, 127}}, 0);
  for ([[maybe_unused]] auto _ : state) {
    for (int other = 0; other < state.range(0); ++other) {
      predictor.see(other + 2, {other % 40 * 48, 48 + other / 40 * 48}, 0, Facing::kSouth, body);
    }
    if (!predictor.reconcile(1, 1, 0, {}, own, 0)) state.SkipWithError("the snapshot was refused");
  }
}
BENCHMARK(reconcile_a_snapshot)->Arg(30)->Arg(1000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace sidestep::sim
