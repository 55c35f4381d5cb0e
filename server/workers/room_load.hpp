#pragma once

#include <algorithm>
#include <optional>
#include <utility>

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

/// Judges a room by what its work costs. It is *slowed* from when it holds its neighbours up until
/// it has long been calm, and it is *behind* while its ticks take longer than they last.
class RoomLoad {
 public:
  /// One piece of work, during which no other room of the thread could run. `budget` is the
  /// shortest tick of any of them, for each tick in the work.
  void add(Duration cost, Duration budget, Time now) {
    last_cost_ = cost;
    if (recent_cost_) *recent_cost_ += cost;
    if (cost <= budget) return;
    const Duration forgiven = (now - std::exchange(overran_at_, now)) / kTimeForEachForgiven;
    overrun_ = std::max(overrun_ - forgiven, Duration{}) + cost - budget;
    if (overrun_ <= kToleratedOverrun) return;
    overrun_ = kToleratedOverrun;
    slow(now);
  }

  /// Of the simulation alone, as a room that only sends fewer snapshots still keeps time.
  void add_ticks(Duration cost, Duration length, Time now) {
    ticks_excess_ += cost - length;
    if (now - ticks_judged_at_ < kTicksJudgedEvery) return;
    ticks_judged_at_ = now;
    if (std::exchange(ticks_excess_, {}) <= Duration{}) {
      behind_since_.reset();
    } else if (!behind_since_) {
      behind_since_ = now;
    }
  }

  /// Also for a room that has not overrun, but takes more than its share.
  void slow(Time now) {
    if (!is_slowed(now))
      probation_ = std::clamp(2 * probation_, kFirstProbation, kLongestProbation);
    slowed_until_ = now + probation_;
  }

  [[nodiscard]] bool is_slowed(Time now) const { return now < slowed_until_; }
  [[nodiscard]] Duration time_behind(Time now) const {
    return behind_since_ ? now - *behind_since_ : Duration{};
  }

  /// The cost of the last piece of work.
  [[nodiscard]] Duration last_cost() const { return last_cost_; }
  /// The cost of all since the last call; nothing if there was no such call.
  [[nodiscard]] std::optional<Duration> take_recent_cost() {
    return std::exchange(recent_cost_, Duration{});
  }

 private:
  // One hiccup is let pass, and so is a hundredth of the time.
  static constexpr Duration kToleratedOverrun = std::chrono::milliseconds{50};
  static constexpr int kTimeForEachForgiven = 100;
  // It doubles at each relapse, since the neighbours pay for each.
  static constexpr Duration kFirstProbation = std::chrono::seconds{30};
  static constexpr Duration kLongestProbation = std::chrono::hours{1};
  static constexpr Duration kTicksJudgedEvery = std::chrono::seconds{1};

  Duration last_cost_{};
  std::optional<Duration> recent_cost_;
  Duration overrun_{};  ///< Past the budget, less what has been forgiven.
  Time overran_at_;
  Duration probation_{};
  Time slowed_until_;

  Duration ticks_excess_{};  ///< Cost less length, since `ticks_judged_at_`.
  Time ticks_judged_at_;
  std::optional<Time> behind_since_;
};

}  // namespace sidestep::server
