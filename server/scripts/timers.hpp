#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/world/world.hpp"

namespace sidestep::server {

// A script's timers. They are kept in the world's host data, and so are saved with it.

using TimerId = std::int64_t;

struct Timer {
  std::string handler;
  std::int64_t due_tick = 0;
  std::int64_t period_ticks = 0;  ///< 0: it fires once.
  sim::Value data;
};

/// Tables in a timer's data may nest this deep.
inline constexpr int kMaxTimerDataDepth = sim::kMaxValueDepth - 3;

TimerId set_timer(sim::World& world, const Timer& timer);
/// False if there was no such timer.
bool cancel_timer(sim::World& world, TimerId id);

/// Those whose tick has come, in the order in which they were set. Each is due until it is fired.
std::vector<TimerId> due_timers(sim::World& world);
/// Removes the timer, or sets it again if it repeats. Nothing if it has been cancelled.
std::optional<Timer> fire_timer(sim::World& world, TimerId id);

/// As `sim::Value::weight` counts.
std::size_t weight_of(const Timer& timer);
std::size_t weight_of_timers(const sim::World& world);

}  // namespace sidestep::server
