// What Lua costs a room.

#include <benchmark/benchmark.h>

#include <ctime>

#include "config/maps/load_map.hpp"
#include "server/simulation/simulation.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::server {
namespace {

struct CountingHost : script::Host {
  void failed(script::Fault /*fault*/, const std::string& message) override { failure = message; }

  std::string failure;
};

std::shared_ptr<const HostedWorld> world_with(const std::string& script) {
  sim::TileMap map{.columns = 4, .rows = 1, .cells = {0, 0, 1, 2}};
  map.kinds.insert(map.kinds.end(), {{.name = "ice"}, {.name = "other"}});
  const config::WorldSettings settings{.name = "bench"};
  HostedWorld world =
      host_game(settings, config::make_game(settings, std::make_shared<sim::TileMap>(map)));
  if (!script.empty())
    world.script = std::make_shared<ScriptSource>(ScriptSource{"bench.lua", script});
  return std::make_shared<HostedWorld>(std::move(world));
}

/// Each iteration jumps an entity onto a tile and off again, which gives two notices; the cost of
/// one is half the difference from `no_script`.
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

/// A room that stores `N` things, and changes one each tick. It is hashed each second and copied
/// every ten, as when it is recorded. If it has a player, it stores them as they join.
class StoringRoom {
 public:
  StoringRoom(int count, const std::string& store, const std::string& change, bool has_player)
      : game_{world_with("local N = " + std::to_string(count) +
                         " return {timers = {ring = function() end}, " +
                         (has_player ? "on_join" : "on_start") +
                         " = function(room, player) "
                         "local d = room.data d.list, d.deep = {}, {scores = {}} "
                         "for i = 1, N do " +
                         store +
                         " end end, on_tick = function(room) "
                         "local d, i = room.data, room.tick * 7919 % N + 1 " +
                         change + " end}"),
              1,
              "bench",
              {.script = {1 << 30, 1 << 30, 1 << 30, 1 << 30, 1 << 30, 1 << 30, 600}},
              host_} {
    game_.world().spawn({.size = {16, 16}}, sim::position_of({8, 8}));
    game_.start();
    if (has_player) game_.join({.name = "Ada"});
  }

  void run_ten_seconds() {
    const std::clock_t start = std::clock();
    for (int tick = 1; tick <= kTicks; ++tick) {
      game_.tick({});
      if (tick % 30 == 0) benchmark::DoNotOptimize(game_.world().hash());
    }
    benchmark::DoNotOptimize(game_.world().save());
    clocks_ += std::clock() - start;
    ticks_ += kTicks;
  }

  [[nodiscard]] double nanoseconds_a_tick() const {
    return 1e9 * static_cast<double>(clocks_) / CLOCKS_PER_SEC / ticks_;
  }
  [[nodiscard]] const std::string& failure() const { return host_.failure; }

 private:
  static constexpr int kTicks = 300;

  CountingHost host_;
  Simulation game_;
  std::clock_t clocks_ = 0;
  double ticks_ = 0;
};

/// The two rooms take turns, so that a busy machine slows both alike.
void one_change(benchmark::State& state, const std::string& store, const std::string& change,
                bool has_player = false) {
  StoringRoom few{100, store, change, has_player};
  StoringRoom many{100'000, store, change, has_player};
  for ([[maybe_unused]] auto iteration : state) {
    few.run_ten_seconds();
    many.run_ten_seconds();
  }
  for (const StoringRoom* room : {&few, &many}) {
    if (!room->failure().empty()) state.SkipWithError(room->failure().c_str());
  }
  state.counters["ns_among_100"] = few.nanoseconds_a_tick();
  state.counters["ns_among_100000"] = many.nanoseconds_a_tick();
  state.counters["ratio"] = many.nanoseconds_a_tick() / few.nanoseconds_a_tick();
}

constexpr int kTurns = 500;
BENCHMARK_CAPTURE(one_change, counter, "d['k' .. i] = i", "d.k50 = d.k50 + 1")->Iterations(kTurns);
BENCHMARK_CAPTURE(one_change, another_key_each_tick, "d['k' .. i] = i", "d['k' .. i] = room.tick")
    ->Iterations(kTurns);
BENCHMARK_CAPTURE(one_change, add_and_remove, "d['k' .. i] = i", "d.k50x = not d.k50x or nil")
    ->Iterations(kTurns);
BENCHMARK_CAPTURE(one_change, nested, "d.deep.scores[i] = {n = i}",
                  "d.deep.scores[50].n = room.tick")
    ->Iterations(kTurns);
BENCHMARK_CAPTURE(one_change, entity, "room:entity(1).data[i] = i",
                  "room:entity(1).data[50] = room.tick")
    ->Iterations(kTurns);
BENCHMARK_CAPTURE(one_change, private_field,
                  "if i == 1 then player.private.bag = {} end player.private.bag[i] = {count = i}",
                  "room:players()[1].private.bag[50].count = room.tick", true)
    ->Iterations(kTurns);
BENCHMARK_CAPTURE(one_change, list, "d.list[i] = i", "table.insert(d.list, i) table.remove(d.list)")
    ->Iterations(kTurns);
BENCHMARK_CAPTURE(one_change, timer, "room:after(1e6 + i, 'ring')", "room:after(0, 'ring')")
    ->Iterations(kTurns);

}  // namespace
}  // namespace sidestep::server
