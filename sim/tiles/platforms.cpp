#include "sim/tiles/platforms.hpp"

#include <cstdlib>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/kernel/work_queue.hpp"

namespace sidestep::sim {
namespace {

/// The furthest that one call may move a platform along each axis, in pixels.
constexpr int kMaxPlatformMove = 4096;

int longest_part(Waypoint by) {
  return std::max({std::abs(by.x), std::abs(by.y), std::abs(by.up)});
}

/// One pixel along the axis that has the greatest share of its way still to go.
Waypoint next_pixel(Waypoint left, Waypoint whole) {
  int Waypoint::* best = &Waypoint::x;
  for (int Waypoint::* axis : {&Waypoint::y, &Waypoint::up}) {
    if (left.*best == 0 ||
        std::abs(left.*axis * whole.*best) > std::abs(left.*best * whole.*axis)) {
      best = axis;
    }
  }
  Waypoint pixel;
  pixel.*best = signum(left.*best);
  return pixel;
}

constexpr Waypoint less_by(Waypoint a, Waypoint b) { return {a.x - b.x, a.y - b.y, a.up - b.up}; }

/// Moves any entity, a pixel at a time. `left` ends as the part that was not travelled. It is
/// blocked once it has done `most` work.
MoveResult move_as_platform(Kernel& kernel, EntityId id, Waypoint& left, Work most,
                            PlatformScratch& spare) {
  const Entity* platform = kernel.living(id);
  if (!platform || platform->container || platform->spec.tile_mover) return {Outcome::kRefused};
  if (!is_valid(left) || longest_part(left) > kMaxPlatformMove) return {Outcome::kRefused};
  if (kernel.game->kind == WorldKind::kSideView) left.y -= left.up;
  if (kernel.game->kind != WorldKind::kIsometric) left.up = 0;

  // Taken out while it is in use, since a notice may move another platform.
  PlatformScratch scratch = std::move(spare);
  scratch.squished.clear();
  const Waypoint whole = left;
  const WorkLimit limit{kernel.work, most};
  Outcome outcome = Outcome::kDone;
  while (left != Waypoint{} && outcome == Outcome::kDone) {
    const Waypoint pixel = next_pixel(left, whole);
    outcome = limit.is_spent() ? Outcome::kBlocked : step_platform(kernel, id, pixel, scratch);
    if (outcome == Outcome::kDone) left = less_by(left, pixel);
  }
  spare = std::move(scratch);
  if (outcome == Outcome::kRefused && left != whole) outcome = Outcome::kBlocked;
  return {outcome, longest_part(less_by(whole, left))};
}

void follow_path(Kernel& kernel, EntityId id, const Timetable& timetable, PlatformScratch& spare) {
  Entity& platform = kernel.at(id);
  Waypoint left = platform.motion.path_owed;
  if (left == Waypoint{}) {
    const std::int64_t ticks =
        static_cast<std::uint32_t>(kernel.ticks - platform.motion.path_start);
    left = less_by(timetable.at(ticks + 1), timetable.at(ticks));
  } else {
    ++platform.motion.path_start;  // Its clock stands still while it is held up.
  }
  const bool blocked =
      move_as_platform(kernel, id, left, kMaxWorkPerShove, spare).outcome == Outcome::kBlocked;
  if (kernel.entities.alive(id)) kernel.at(id).motion.path_owed = blocked ? left : Waypoint{};
}

}  // namespace

void TileGeometry::run_platforms() {
  roll_.clear();
  for (const Entity& entity : kernel_.entities) {
    if (is_platform(kernel_, entity)) roll_.push_back(entity.id);
  }
  WorkQueue queue{kernel_, kernel_.turns.platforms, 4 * kUsualBudget};
  for (const EntityId id : roll_) {
    if (!kernel_.entities.alive(id)) continue;
    bool served = false;
    queue.serve(kernel_.at(id), [&] {
      served = true;
      follow_path(kernel_, id, timetables_[kernel_.at(id).spec.kind], platform_scratch_);
    });
    if (!served) ++kernel_.at(id).motion.path_start;
  }
}

MoveResult TileGeometry::move_platform(EntityId id, Waypoint by) {
  return move_as_platform(kernel_, id, by, kMaxWorkPerCall, platform_scratch_);
}

}  // namespace sidestep::sim
