#include "sim/tiles/timetable.hpp"

#include <algorithm>
#include <iterator>

namespace sidestep::sim {
namespace {

/// Rounded down to a 256th of a pixel, so it is exact along an axis.
Fixed distance_between(Waypoint a, Waypoint b) {
  const auto squared = [](std::int64_t pixels) { return pixels * pixels * 256 * 256; };
  const std::int64_t square = squared(b.x - a.x) + squared(b.y - a.y) + squared(b.up - a.up);
  std::int64_t root = 0;
  for (std::int64_t bit = std::int64_t{1} << 30; bit > 0; bit >>= 1) {
    if ((root + bit) * (root + bit) <= square) root += bit;
  }
  return {root * (Fixed::kOne / 256)};
}

}  // namespace

Timetable::Timetable(const Platform& platform) : speed_{platform.speed} {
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

Waypoint Timetable::at(std::int64_t ticks) const {
  if (stretches_.empty()) return {};
  ticks %= period_;
  const auto& [start, from, to, length] =
      *std::prev(std::ranges::upper_bound(stretches_, ticks, {}, &Stretch::start));
  const std::int64_t whole = length.raw;
  const std::int64_t gone = std::min((ticks - start) * speed_.raw, whole);
  const auto between = [&](int a, int b) { return a + static_cast<int>((b - a) * gone / whole); };
  return {between(from.x, to.x), between(from.y, to.y), between(from.up, to.up)};
}

}  // namespace sidestep::sim
