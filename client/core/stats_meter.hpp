#pragma once

#include <array>
#include <utility>

#include "client/core/server_clock.hpp"
#include "client/core/session_core.hpp"
#include "client/core/sidestep_core.h"
#include "protocol/snapshots/snapshot.hpp"

namespace sidestep::client {

/// Works out the round trip and the late inputs from what snapshots say of inputs.
class StatsMeter {
 public:
  void input_sent(std::uint32_t sequence, Time now) { sent_at_[sequence % sent_at_.size()] = now; }

  /// Returns whether the server applied anything but one fresh input a tick.
  bool measure(const protocol::Snapshot& snapshot, Time now, SidestepStats& stats) {
    ++stats.snapshots;
    stats.input_depth = snapshot.input_depth;
    const std::uint32_t received = snapshot.last_input + snapshot.input_depth;
    if (received > received_) {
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

 private:
  std::array<std::optional<Time>, 512> sent_at_;
  std::uint32_t received_ = 0;  ///< The newest input that the server is known to have.
  std::uint32_t last_tick_ = 0;
  std::uint32_t last_applied_ = 0;
};

}  // namespace sidestep::client
