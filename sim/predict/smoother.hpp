#pragma once

#include <algorithm>

#include "sim/predict/predictor.hpp"

namespace sidestep::sim {

/// How long a correction takes to fade.
inline constexpr Microseconds kCorrectionTime = 200'000;

/// Turns a position that changes in steps into one that can be drawn at any time.
class Smoother {
 public:
  explicit Smoother(Offset place) : target_{place} {}

  /// A step: goes evenly from where it is shown now, and arrives after `duration`.
  void glide_to(Offset place, Microseconds now, Microseconds duration) {
    retarget(step_, place, now, duration);
  }

  /// It was really there all along. What is shown does not change now, and catches up.
  void correct_to(Offset place, Microseconds now) { retarget(error_, place, now, kCorrectionTime); }

  [[nodiscard]] Offset at(Microseconds now) const {
    const Offset step = step_.at(now);
    const Offset error = error_.at(now);
    return {target_.x + step.x + error.x, target_.y + step.y + error.y};
  }

 private:
  /// How far the shown position trails, and how that runs down to nothing.
  struct Lag {
    Offset size;
    Microseconds since = 0;
    Microseconds duration = 1;
    bool eases = false;

    [[nodiscard]] Offset at(Microseconds now) const {
      // Few enough parts that a lag as wide as the world does not overflow.
      constexpr std::int64_t kWhole = 1 << 12;
      std::int64_t left =
          kWhole - std::clamp<Microseconds>(now - since, 0, duration) * kWhole / duration;
      if (eases) left = left * left / kWhole;
      return {{size.x.raw * left / kWhole}, {size.y.raw * left / kWhole}};
    }
  };

  void retarget(Lag& lag, Offset place, Microseconds now, Microseconds duration) {
    if (place == target_) return;
    constexpr Fixed kWidest = Fixed::from_pixels(std::int64_t{4} * kMaxPixel);
    const Offset left = lag.at(now);
    for (const Axis axis : {Axis::kHorizontal, Axis::kVertical}) {
      lag.size[axis] = std::clamp(left[axis] + target_[axis] - place[axis], -kWidest, kWidest);
    }
    lag.since = now;
    lag.duration = std::max<Microseconds>(duration, 1);
    target_ = place;
  }

  Offset target_;
  Lag step_;
  Lag error_{.eases = true};
};

}  // namespace sidestep::sim
