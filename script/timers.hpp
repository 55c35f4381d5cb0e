#pragma once

#include <string>

#include "sim/world/world.hpp"

namespace sidestep::script {

// A script's timers. They are kept in the world's host data, and so are saved with it.

using TimerId = std::int64_t;

struct Timer {
  std::string handler;
  std::int64_t due_tick = 0;
  std::int64_t period_ticks = 0;  ///< 0: it fires once.
  sim::Value data;
  TimerId id = 0;  ///< Known only of one that has fired.
};

/// Tables in a timer's data may nest this deep.
inline constexpr int kMaxTimerDataDepth = sim::kMaxValueDepth - 3;

TimerId set_timer(sim::World& world, const Timer& timer);
/// False if there was no such timer.
bool cancel_timer(sim::World& world, TimerId id);

/// Takes the timer that has been due longest, and of those the first that was set. It is removed,
/// or set again if it repeats. Nothing if none is due.
std::optional<Timer> fire_next_timer(sim::World& world);

/// As `sim::Value::weight` counts.
std::size_t weight_of(const Timer& timer);
std::size_t weight_of_timers(sim::World& world);

}  // namespace sidestep::script
