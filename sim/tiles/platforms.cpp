#include "sim/tiles/platforms.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/kernel/work_queue.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {
namespace {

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

}  // namespace

Platforms::Platforms(Kernel& kernel, const Game& game) : kernel_{kernel} {
  for (const EntityKind& kind : game.entity_kinds) {
    const std::optional<Platform>& platform = kind.ready_made.platform;
    timetables_.push_back(platform ? Timetable{*platform} : Timetable{});
    any_ |= platform.has_value();
  }
}

void Platforms::run() {
  if (!any_) return;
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
      follow_path(id);
    });
    if (!served) ++kernel_.at(id).motion.path_start;
  }
}

void Platforms::follow_path(EntityId id) {
  Entity& platform = kernel_.at(id);
  Waypoint left = platform.motion.path_owed;
  if (left == Waypoint{}) {
    const Timetable& timetable = timetables_[platform.spec.kind];
    const std::int64_t ticks =
        static_cast<std::uint32_t>(kernel_.ticks - platform.motion.path_start);
    left = less_by(timetable.at(ticks + 1), timetable.at(ticks));
  } else {
    ++platform.motion.path_start;  // Its clock stands still while it is held up.
  }
  const bool blocked = move(id, left, kMaxWorkPerShove).outcome == Outcome::kBlocked;
  if (kernel_.entities.alive(id)) {
    kernel_.at(id).motion.path_owed = blocked ? left : Waypoint{};
  }
}

MoveResult Platforms::move(EntityId id, Waypoint& left, Work most) {
  if (!kernel_.entities.alive(id) || !is_valid(left) || longest_part(left) > kMaxPlatformMove) {
    return {Outcome::kRefused};
  }
  const Entity& platform = kernel_.at(id);
  if (platform.container || platform.spec.tile_mover) return {Outcome::kRefused};
  if (kernel_.game->kind == WorldKind::kSideView) left.y -= left.up;
  if (kernel_.game->kind != WorldKind::kIsometric) left.up = 0;

  // Taken out while it is in use, since a notice may move another platform.
  PlatformScratch scratch = std::move(spare_);
  scratch.squished.clear();
  const Waypoint whole = left;
  const WorkLimit limit{kernel_.work, most};
  Outcome outcome = Outcome::kDone;
  while (left != Waypoint{} && outcome == Outcome::kDone) {
    const Waypoint pixel = next_pixel(left, whole);
    outcome = limit.is_spent() ? Outcome::kBlocked : step_platform(kernel_, id, pixel, scratch);
    if (outcome == Outcome::kDone) left = less_by(left, pixel);
  }
  spare_ = std::move(scratch);
  if (outcome == Outcome::kRefused && left != whole) outcome = Outcome::kBlocked;
  return {outcome, longest_part(less_by(whole, left))};
}

}  // namespace sidestep::sim
