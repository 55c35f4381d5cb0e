#include "client/core/stats_meter.hpp"

#include <algorithm>
#include <utility>

#include "client/core/time_units.hpp"

namespace sidestep::client {

bool StatsMeter::measure(const protocol::Snapshot& snapshot, protocol::Time now,
                         SidestepStats& stats) {
  ++stats.snapshots;
  stats.input_depth = snapshot.input_depth;
  if (const std::uint32_t received = snapshot.last_input + snapshot.input_depth;
      received > received_) {
    const double weight = std::exchange(received_, received) == 0 ? 1 : 1.0 / 8;
    const Milliseconds took = now - sent_at_[received % sent_at_.size()].value_or(now);
    stats.round_trip_ms += (took.count() - stats.round_trip_ms) * weight;
  }
  const std::uint32_t ticks = snapshot.tick - std::exchange(last_tick_, snapshot.tick);
  const std::uint32_t applied_before = std::exchange(last_applied_, snapshot.last_input);
  if (applied_before == 0) return false;
  const std::uint32_t inputs = snapshot.last_input - applied_before;
  stats.late_inputs += std::max(ticks, inputs) - std::min(ticks, inputs);
  return ticks != inputs;
}

}  // namespace sidestep::client
