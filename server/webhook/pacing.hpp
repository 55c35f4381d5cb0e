#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "server/core/time.hpp"

// When the webhook may be tried: for one event, and for all of them. Neither has a clock.

namespace sidestep::server {

/// An attempt that the receiver did not take.
struct Setback {
  int status = 0;  ///< 0: there was no answer.
  std::chrono::seconds retry_after{};

  /// Whether it says that the receiver can take no event, rather than not this one.
  [[nodiscard]] bool means_unavailable() const {
    return status == 0 || status == 408 || status == 410 || status == 429 ||
           (status >= 502 && status <= 504);
  }

  [[nodiscard]] Duration wait_asked() const {
    return std::min<std::chrono::seconds>(retry_after, std::chrono::hours{24});
  }
};

/// The pause after an event's attempt of that number, from 1. `chance` is from 0 to 1, and only
/// ever lengthens it.
inline Duration retry_pause(double first_seconds, int attempts, const Setback& setback,
                            double chance) {
  constexpr double kLongestSeconds = 3600;
  constexpr double kJitter = 0.25;
  const double doubled = std::min(std::ldexp(first_seconds, attempts - 1), kLongestSeconds);
  return from_seconds(std::max(doubled, to_seconds(setback.wait_asked())) * (1 + kJitter * chance));
}

/// Spares a receiver that keeps failing, however many events are due, by letting only one probe
/// through in each interval.
class Throttle {
 public:
  static constexpr int kFailuresOfAnOutage = 8;

  explicit Throttle(Duration probe_interval) : probe_interval_{probe_interval} {}

  [[nodiscard]] Time next_start(bool is_retry) const {
    return holds_back(is_retry) ? std::max(asked_for_, next_probe_) : asked_for_;
  }

  /// The latest time that a Retry-After has named.
  [[nodiscard]] Time asked_for() const { return asked_for_; }
  [[nodiscard]] bool is_failing() const { return failures_in_a_row_ > 0; }

  void started(bool is_retry, Time now) {
    if (holds_back(is_retry)) next_probe_ = now + probe_interval_;
  }

  void failed(const Setback& setback, Time now) {
    asked_for_ = std::max(asked_for_, now + setback.wait_asked());
    is_unavailable_ = setback.means_unavailable();
    if (failures_in_a_row_ == kFailuresOfAnOutage) return;
    if (++failures_in_a_row_ < kFailuresOfAnOutage) return;
    had_outage_ = true;
    next_probe_ = now + probe_interval_;
  }

  /// True if an outage has ended. Only a retry shows that: a receiver may take new events, and
  /// still refuse those that it refused before.
  [[nodiscard]] bool succeeded(bool is_retry) {
    failures_in_a_row_ = 0;
    if (!is_retry || !had_outage_) return false;
    had_outage_ = false;
    return true;
  }

  void probe_now() { next_probe_ = {}; }

 private:
  // A receiver that refuses one type of event must still get the others in good time.
  [[nodiscard]] bool holds_back(bool is_retry) const {
    return failures_in_a_row_ == kFailuresOfAnOutage && (is_retry || is_unavailable_);
  }

  Duration probe_interval_;
  Time asked_for_;
  Time next_probe_;
  int failures_in_a_row_ = 0;
  bool is_unavailable_ = false;
  bool had_outage_ = false;
};

}  // namespace sidestep::server
