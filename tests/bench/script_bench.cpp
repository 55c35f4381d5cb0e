// What Lua costs a room. Each iteration jumps an entity onto a tile and off again, which gives two
// notices; the cost of one is half the difference from `no_script`.

#include <benchmark/benchmark.h>

#include "server/simulation/simulation.hpp"

namespace sidestep::server {
namespace {

struct CountingHost : ScriptHost {
  void failed(ScriptFault /*fault*/, const std::string& message) override { failure = message; }

  std::string failure;
};

std::shared_ptr<const HostedWorld> world_with(const std::string& script) {
  sim::TileMap map{.columns = 4, .rows = 1, .cells = {0, 0, 1, 2}};
  map.kinds.insert(map.kinds.end(), {{.name = "ice"}, {.name = "other"}});
  HostedWorld world = host_world({.name = "bench"}, std::make_shared<sim::TileMap>(map));
  if (!script.empty())
    world.script = std::make_shared<ScriptSource>(ScriptSource{"bench.lua", script});
  return std::make_shared<HostedWorld>(std::move(world));
}

void two_notices(benchmark::State& state, const std::string& kind, const std::string& body) {
  constexpr int kIterationsPerTick = 500;
  const std::string script = "local function f(room, tile, mover) " + body +
                             " end return {tiles = {" + kind +
                             " = {on_entered = f, on_exited = f}}}";
  CountingHost host;
  Simulation game{world_with(kind.empty() ? "" : script), 1, "bench", {}, host};
  game.start();
  sim::World& world = game.world();
  const sim::EntityId mover = world.spawn({.size = {16, 16}}, sim::position_of({8, 8}));
  int done = 0;
  for ([[maybe_unused]] auto iteration : state) {
    world.jump(mover, sim::pixels(64, 0));
    world.jump(mover, sim::pixels(-64, 0));
    if (++done % kIterationsPerTick == 0) game.tick({});
  }
  game.tick({});
  if (!host.failure.empty()) state.SkipWithError(host.failure.c_str());
  if (body.empty()) return;
  const std::int64_t* heard = world.data(mover).get("n").integer();
  if (heard == nullptr || *heard != 2 * state.iterations()) {
    state.SkipWithError("the script did not hear two notices an iteration");
  }
}

BENCHMARK_CAPTURE(two_notices, no_script, "", "");
BENCHMARK_CAPTURE(two_notices, handlers_on_another_kind, "other", "");
BENCHMARK_CAPTURE(two_notices, empty_handlers, "ice", "");
BENCHMARK_CAPTURE(two_notices, handlers_that_count, "ice",
                  "mover.data.n = (mover.data.n or 0) + 1");

}  // namespace
}  // namespace sidestep::server
