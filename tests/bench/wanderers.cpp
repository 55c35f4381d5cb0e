// What each further entity that wanders adds to a snapshot. A thousand players wander in the arena
// as bots do, and one client keeps them all in view, with no limit on a snapshot's size.

#include <benchmark/benchmark.h>

#include "server/simulation/frame_builder.hpp"
#include "server/simulation/simulation.hpp"
#include "tests/bench/arena_world.hpp"
#include "tests/bench/boxes.hpp"
#include "tests/support/snapshot_client.hpp"

namespace sidestep::server {
namespace {

constexpr int kWanderers = 1000;

void wanderers(benchmark::State& state, bool is_compact, int round_trip_ms, double loss) {
  const ArenaWorld arena;
  script::Host host;
  Simulation simulation{arena.hosted, 1, "arena", arena.settings.limits, host};
  simulation.start();
  sim::Random random{1};
  std::vector<sim::PlayerIntent> inputs;
  while (inputs.size() < kWanderers) {
    inputs.push_back({std::get<sim::EntityId>(simulation.join({})), {any_stick(random)}});
  }
  FrameBuilder frames;
  // It acknowledges once a tick, half-way between two of the server's.
  test::SnapshotClient client{1, {loss, 0, std::chrono::milliseconds{round_trip_ms / 2}}};
  client.budget = 1 << 20;
  if (is_compact) client.builder.turn_compact();
  const protocol::Camera camera{.area = simulation.world().map().bounds()};
  const auto tick = [&] {
    for (sim::PlayerIntent& input : inputs) {
      if (random.below(sim::kTicksPerSecond) == 0) input.intent.stick = any_stick(random);
    }
    simulation.tick(inputs);
    frames.capture(simulation.world(), frames.frame().tick() + 1);
    const std::size_t bytes = client.send(frames.frame(), camera).size();
    client.receive(frames.frame().tick(), [] {});
    return static_cast<double>(bytes);
  };
  for (int warming = 0; warming < 5 * sim::kTicksPerSecond; ++warming) tick();
  double bytes = 0;
  for ([[maybe_unused]] auto iteration : state) bytes += tick();
  if (client.malformed > 0 || client.picture().entities.size() != kWanderers) {
    state.SkipWithError("the client does not see them all");
  }
  state.counters["bytes_each"] = {bytes / kWanderers, benchmark::Counter::kAvgIterations};
}

BENCHMARK_CAPTURE(wanderers, plain, false, 0, 0)->Iterations(600);
BENCHMARK_CAPTURE(wanderers, compact, true, 0, 0)->Iterations(600);
BENCHMARK_CAPTURE(wanderers, compact_100_ms, true, 100, 0.05)->Iterations(600);
BENCHMARK_CAPTURE(wanderers, compact_200_ms, true, 200, 0.05)->Iterations(600);

}  // namespace
}  // namespace sidestep::server
