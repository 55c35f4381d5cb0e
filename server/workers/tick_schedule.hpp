#pragma once

#include <cstdint>

#include "server/core/time.hpp"

namespace sidestep::server {

/// When a room's ticks are due. Each time is worked out from the tick's number, so none drifts.
///
/// A room ticks on one of eight beats within the period. That spreads the load, yet rooms on one
/// beat share a wake-up and their system calls.
class TickSchedule {
 public:
  /// A late room runs at most this many ticks at once.
  static constexpr int kMostCatchUp = 4;

  struct Due {
    int ticks = 0;
    std::int64_t dropped = 0;
  };

  /// The first tick is on the first beat after `now`.
  TickSchedule(int tick_rate, Time now)
      : beats_per_second_{std::int64_t{tick_rate} * kBeats}, beat_{beat_at(now) + 1} {}

  [[nodiscard]] Time next() const {
    const std::int64_t rest = beat_ % beats_per_second_ * kSecond;
    return Time{std::chrono::seconds{beat_ / beats_per_second_} +
                std::chrono::nanoseconds{(rest + beats_per_second_ - 1) / beats_per_second_}};
  }

  /// Moves past every tick that is due by `now`.
  Due take(Time now) {
    if (beat_at(now) < beat_) return {};
    const std::int64_t due = (beat_at(now) - beat_) / kBeats + 1;
    beat_ += due * kBeats;
    const int ticks = static_cast<int>(std::min<std::int64_t>(due, kMostCatchUp));
    return {ticks, due - ticks};
  }

 private:
  static constexpr int kBeats = 8;
  static constexpr std::int64_t kSecond = 1'000'000'000;

  [[nodiscard]] std::int64_t beat_at(Time time) const {
    const std::int64_t since = std::chrono::nanoseconds{time.time_since_epoch()}.count();
    return since / kSecond * beats_per_second_ + since % kSecond * beats_per_second_ / kSecond;
  }

  std::int64_t beats_per_second_;
  std::int64_t beat_;
};

}  // namespace sidestep::server
