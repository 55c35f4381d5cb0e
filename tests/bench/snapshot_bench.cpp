// Plain snapshots of more entities than fit one payload, all of which move on every tick: how long
// the unluckiest waits.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <vector>

#include "protocol/netcode/packet.hpp"
#include "protocol/snapshots/snapshot.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"
#include "protocol/snapshots/view.hpp"

namespace sidestep::protocol {
namespace {

void movers_in_view(benchmark::State& state) {
  const auto count = static_cast<std::uint32_t>(state.range(0));
  const Camera camera{.area = {-2048, -2048, 2048, 2048}};
  const Traits traits{.size = {24, 24}, .solid = true, .name = "bot-1000"};
  Frame frame;
  SnapshotBuilder builder;
  SnapshotBuilder::Scratch scratch;
  View view;
  std::string bytes;
  Snapshot snapshot;
  std::vector<std::uint32_t> last_heard(kViewSlots);
  std::uint32_t longest_wait = 0;
  std::size_t most_bytes = 0;
  const auto tick = [&] {
    frame.begin(frame.tick() + 1);
    for (std::uint32_t index = 0; index < count; ++index) {
      const auto x = static_cast<int>(index % 32 * 120 + frame.tick() % 16 * 4) - 2000;
      frame.put(index, index + 1, {{x, static_cast<int>(index / 32 * 120) - 2000}}, traits);
    }
    frame.end();
    bytes.clear();
    builder.write(frame, camera, {}, netcode::kMaxPayloadBytes, scratch, bytes);
    most_bytes = std::max(most_bytes, bytes.size());
    if (!read_snapshot(bytes, snapshot) || view.apply(snapshot) != View::Applied::kYes) {
      state.SkipWithError("a bad snapshot");
    }
    builder.acknowledge(view.tick(), 0);
    for (const std::uint32_t slot : view.changed()) last_heard[slot] = view.tick();
    const std::uint32_t oldest = *std::min_element(&last_heard[0], &last_heard[count]);
    longest_wait = std::max(longest_wait, view.tick() - oldest + 1);
  };
  // Until the client has every entity's record.
  for (int warming = 0; warming < 200; ++warming) tick();
  longest_wait = 0;
  most_bytes = 0;
  for ([[maybe_unused]] auto iteration : state) tick();
  state.counters["bytes"] = static_cast<double>(most_bytes);
  state.counters["longest_wait_ticks"] = longest_wait;
}

BENCHMARK(movers_in_view)->Arg(1000)->Iterations(1000);

}  // namespace
}  // namespace sidestep::protocol
