#pragma once

#include <algorithm>
#include <iterator>

#include "sim/game/ready_made.hpp"

namespace sidestep::sim {

/// Where a platform should be at each tick. It needs no state, so a client can work it out too.
class Timetable {
 public:
  Timetable() = default;
  explicit Timetable(const Platform& platform) : speed_{platform.speed} {
    if (platform.path.empty() || speed_ <= Fixed{}) return;
    std::vector<Waypoint> stops = platform.path;
    if (!platform.loop) stops.insert(stops.end(), platform.path.rbegin() + 1, platform.path.rend());
    stops.emplace_back();

    Waypoint from;
    for (const Waypoint to : stops) {
      if (to == from) continue;
      const Fixed length = distance_between(from, to);
      stretches_.push_back({period_, from, to, length});
      period_ += (length.raw + speed_.raw - 1) / speed_.raw + platform.pause_ticks;
      from = to;
    }
  }

  /// From where it was spawned, this many ticks after it set out.
  [[nodiscard]] Waypoint at(std::int64_t ticks) const {
    if (stretches_.empty()) return {};
    ticks %= period_;
    const auto& [start, from, to, length] =
        *std::prev(std::ranges::upper_bound(stretches_, ticks, {}, &Stretch::start));
    const std::int64_t whole = length.raw;
    const std::int64_t gone = std::min((ticks - start) * speed_.raw, whole);
    const auto between = [&](int a, int b) { return a + static_cast<int>((b - a) * gone / whole); };
    return {between(from.x, to.x), between(from.y, to.y), between(from.up, to.up)};
  }

 private:
  /// The way from one point to the next, with the pause at its end.
  struct Stretch {
    std::int64_t start = 0;  ///< In ticks.
    Waypoint from;
    Waypoint to;
    Fixed length;
  };

  /// Rounded down to a 256th of a pixel, so it is exact along an axis.
  static Fixed distance_between(Waypoint a, Waypoint b) {
    const auto squared = [](std::int64_t pixels) { return pixels * pixels * 256 * 256; };
    const std::int64_t square = squared(b.x - a.x) + squared(b.y - a.y) + squared(b.up - a.up);
    std::int64_t root = 0;
    for (std::int64_t bit = std::int64_t{1} << 30; bit > 0; bit >>= 1) {
      if ((root + bit) * (root + bit) <= square) root += bit;
    }
    return {root * (Fixed::kOne / 256)};
  }

  std::vector<Stretch> stretches_;
  std::int64_t period_ = 0;
  Fixed speed_;
};

}  // namespace sidestep::sim
