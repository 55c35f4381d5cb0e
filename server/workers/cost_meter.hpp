#pragma once

#include <algorithm>

#include "server/workers/thread_context.hpp"

namespace sidestep::server {

/// Tells what a piece of work cost. A room must not be blamed for the time when the system ran
/// something else, but asking for CPU time is a system call, so short work goes by the clock.
class CostMeter {
 public:
  explicit CostMeter(const ThreadContext& thread) : thread_{&thread} {}

  /// Gives the time.
  Time start() {
    started_ = thread_->clock();
    if (started_ - sampled_at_ > kShort) sample(started_);
    return started_;
  }

  struct Lap {
    Time now;
    Duration cost;
  };

  /// Since `start`, or the last lap.
  Lap lap() {
    const Time now = thread_->clock();
    const Duration passed = now - std::exchange(started_, now);
    return {now, passed > kShort ? std::min(passed, sample(now)) : passed};
  }

 private:
  static constexpr std::chrono::milliseconds kShort{2};

  Duration sample(Time now) {
    sampled_at_ = now;
    const Duration before = std::exchange(cpu_time_, thread_->cpu_time());
    return cpu_time_ - before;
  }

  const ThreadContext* thread_;
  Time started_;
  Time sampled_at_;
  Duration cpu_time_{};
};

}  // namespace sidestep::server
