#pragma once

#include <algorithm>
#include <chrono>

#include "server/core/time.hpp"

namespace sidestep::server {

/// Allows so many events a second, and a second's worth at once.
class RateLimiter {
 public:
  explicit RateLimiter(int per_second) : cost_{Duration{std::chrono::seconds{1}} / per_second} {}

  /// A heavy event is allowed whenever a light one would be, and is paid off afterwards. One
  /// that may have waited unseen `since` an earlier time is taken to have come as early as it
  /// could.
  [[nodiscard]] bool spend(Time now, int weight = 1, Time since = Time::max()) {
    if (rested_at_ + cost_ > now + std::chrono::seconds{1}) return false;
    rested_at_ = std::max(rested_at_, std::min(now, since)) + cost_ * weight;
    return true;
  }

  /// Whether it is as good as new.
  [[nodiscard]] bool rested(Time now) const { return rested_at_ <= now; }

 private:
  Duration cost_;
  Time rested_at_ = Time::min();  ///< When the whole limit is back.
};

}  // namespace sidestep::server
