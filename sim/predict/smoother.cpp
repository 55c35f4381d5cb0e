#include "sim/predict/smoother.hpp"

#include <algorithm>

namespace sidestep::sim {

Offset Smoother::Lag::at(Microseconds now) const {
  // Few enough parts that a lag as wide as the world does not overflow.
  constexpr std::int64_t kWhole = 1 << 12;
  std::int64_t left =
      kWhole - std::clamp<Microseconds>(now - since, 0, duration) * kWhole / duration;
  if (eases) left = left * left / kWhole;
  return {{size.x.raw * left / kWhole}, {size.y.raw * left / kWhole}};
}

void Smoother::retarget(Lag& lag, Offset place, Microseconds now, Microseconds duration) {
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

void Smoother::glide_to(Offset place, Microseconds now, Microseconds duration) {
  retarget(step_, place, now, duration);
}

void Smoother::correct_to(Offset place, Microseconds now) {
  retarget(error_, place, now, kCorrectionTime);
}

Offset Smoother::at(Microseconds now) const {
  const Offset step = step_.at(now);
  const Offset error = error_.at(now);
  return {target_.x + step.x + error.x, target_.y + step.y + error.y};
}

}  // namespace sidestep::sim
