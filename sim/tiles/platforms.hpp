#pragma once

#include <vector>

#include "sim/game/game.hpp"
#include "sim/kernel/work.hpp"
#include "sim/tiles/platform_step.hpp"
#include "sim/tiles/timetable.hpp"

namespace sidestep::sim {

/// The furthest that one call may move a platform along each axis, in pixels.
inline constexpr int kMaxPlatformMove = 4096;

/// Moves platforms, a pixel at a time.
class Platforms {
 public:
  Platforms(Kernel& kernel, const Game& game);

  /// Moves each along its path, oldest first.
  void run();
  /// Moves any entity as a platform. `left` ends as the part of it that was not travelled.
  /// It is blocked once it has done `most` work.
  MoveResult move(EntityId id, Waypoint& left, Work most = kMaxWorkPerCall);

 private:
  void follow_path(EntityId id);

  Kernel& kernel_;
  std::vector<Timetable> timetables_;  ///< By `EntityKindId`.
  bool any_ = false;
  std::vector<EntityId> roll_;
  PlatformScratch spare_;
};

}  // namespace sidestep::sim
