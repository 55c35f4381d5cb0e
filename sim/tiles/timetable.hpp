#pragma once

#include <cstdint>
#include <vector>

#include "sim/game/ready_made.hpp"

namespace sidestep::sim {

/// Where a platform should be at each tick. It needs no state, so a client can work it out too.
class Timetable {
 public:
  Timetable() = default;
  explicit Timetable(const Platform& platform);

  /// From where it was spawned, this many ticks after it set out.
  [[nodiscard]] Waypoint at(std::int64_t ticks) const;

 private:
  /// The way from one point to the next, with the pause at its end.
  struct Stretch {
    std::int64_t start = 0;  ///< In ticks.
    Waypoint from;
    Waypoint to;
    Fixed length;
  };

  std::vector<Stretch> stretches_;
  std::int64_t period_ = 0;
  Fixed speed_;
};

}  // namespace sidestep::sim
