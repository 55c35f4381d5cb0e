#pragma once

#include <algorithm>
#include <optional>

#include "server/core/time.hpp"

namespace sidestep::server {

/// Times one snapshot after another on a reliable link, to tell when they have begun to queue on
/// the way. A socket says so only once its buffer is full, which on a slow link is seconds later.
class DelayMeter {
 public:
  /// Takes the ticks of the newest snapshot that was sent, and of the newest that was acknowledged.
  void update(std::uint32_t sent, std::uint32_t acked, Time now) {
    const Duration waited = now - timed_since_;
    const bool has_arrived = timed_ != 0 && acked >= timed_;
    // It creeps up, in case the route has become longer.
    if (has_arrived) least_ = least_ ? std::min(waited, *least_ + waited / 128) : waited;
    if (least_ && (has_arrived || !is_late_)) is_late_ = waited > *least_ + kTolerance;
    if (timed_ == 0 || acked == 0 || has_arrived) {
      timed_ = sent;
      timed_since_ = now;
    }
  }

  /// Never, for a client that acknowledges nothing.
  [[nodiscard]] bool is_late() const { return is_late_; }

 private:
  static constexpr std::chrono::milliseconds kTolerance{80};

  std::uint32_t timed_ = 0;  ///< The tick of the snapshot that is being timed, if any is.
  Time timed_since_;
  std::optional<Duration> least_;
  bool is_late_ = false;
};

}  // namespace sidestep::server
