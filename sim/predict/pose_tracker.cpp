#include "sim/predict/pose_tracker.hpp"

#include <algorithm>

namespace sidestep::sim {
namespace {

/// Snapshots are drawn a little in the past, so they take over only once they have caught up.
constexpr Microseconds kFollowTime = 500'000;

}  // namespace

void PoseTracker::forget() {
  own_ = 0;
  followed_.clear();
  planes_.forget();
}

void PoseTracker::note_looks() {
  before_.clear();
  for (const Entity& entity : world().entities()) {
    before_.emplace_back(Replica::wire_id(entity), look_at(&entity));
  }
}

void PoseTracker::follow_changed(Change change, Microseconds now) {
  for (const auto& [id, before] : before_) {
    const Look after = look_at(find(id));
    if (change == Change::kAny ? before != after : before.solid != after.solid) {
      followed_.try_emplace(id, Followed{before}).first->second.touched = now;
    }
  }
}

// Even one that is pausing, or it would be drawn now in the present and now in the past.
void PoseTracker::follow_platforms(Microseconds now) {
  const std::vector<EntityKind>& kinds = world().game().entity_kinds;
  for (const Entity& entity : world().entities()) {
    if (entity.spec.kind >= kinds.size()) continue;
    const std::optional<Platform>& platform = kinds[entity.spec.kind].ready_made.platform;
    if (!platform || platform->path.empty()) continue;
    followed_.try_emplace(Replica::wire_id(entity), Followed{look_at(&entity)})
        .first->second.touched = now;
  }
}

const Entity* PoseTracker::find(std::uint32_t id) const { return world().find(replica_->find(id)); }

PoseTracker::Look PoseTracker::look_at(const Entity* entity) {
  if (entity == nullptr) return {};
  const Point offset = entity->spec.bound_offset;
  return {.corner = {entity->position.x + Fixed::from_pixels(offset.x),
                     entity->position.y + Fixed::from_pixels(offset.y)},
          .elevation = entity->position.elevation,
          .level = entity->position.level,
          .jumps = entity->jumps,
          .present = true,
          .solid = entity->spec.solid};
}

bool PoseTracker::Followed::update(const Look& latest, bool jumped) {
  if (!latest.present) {
    look.present = false;
    return false;
  }
  jumped |= latest.jumps != look.jumps || latest.level != look.level;
  look = latest;
  if (jumped) *this = {.look = latest, .touched = touched};
  return !jumped;
}

void PoseTracker::show_step(Microseconds now) {
  for (auto& [id, followed] : followed_) {
    const Entity* entity = find(id);
    if (!followed.update(look_at(entity), false)) continue;
    const int ticks = std::max<int>(entity->motion.glide_ticks, 1);
    followed.smoother.glide_to(followed.look.corner, now, ticks * tick_length_);
    followed.height.glide_to({followed.look.elevation, {}}, now, tick_length_);
  }
  if (const Entity* own = find(own_)) planes_.step(world(), own->position.level, now, tick_length_);
}

bool PoseTracker::show_snapshot(std::uint32_t own, bool server_jumped, Microseconds now) {
  if (std::exchange(own_, own) != own)
    followed_.insert_or_assign(own, Followed{look_at(find(own))});
  follow_platforms(now);
  std::erase_if(followed_, [&](const auto& entry) {
    return entry.first != own_ && now - entry.second.touched > kFollowTime;
  });
  bool corrected = false;
  for (auto& [id, followed] : followed_) {
    const Look look = look_at(find(id));
    const bool wrong = id == own_ && (look.corner != followed.look.corner ||
                                      look.elevation != followed.look.elevation ||
                                      look.level != followed.look.level);
    corrected |= wrong;
    // The counts of jumps agree if the server made another jump than the one predicted.
    if (!followed.update(look, wrong && server_jumped)) continue;
    followed.smoother.correct_to(look.corner, now);
    followed.height.correct_to({look.elevation, {}}, now);
  }
  if (const Entity* player = find(own)) planes_.correct(world(), player->position.level, now);
  return corrected;
}

std::optional<Pose> PoseTracker::pose(std::uint32_t id, Microseconds now) const {
  const auto found = followed_.find(id);
  if (found == followed_.end()) return std::nullopt;
  const Look& look = found->second.look;
  const Entity* entity = find(id);
  return Pose{.shown = found->second.smoother.at(now),
              .predicted = look.corner,
              .facing = entity != nullptr ? entity->motion.facing : Facing::kSouth,
              .level = look.level,
              .present = look.present,
              .solid = look.solid,
              .elevation = found->second.height.at(now).x,
              .predicted_elevation = look.elevation,
              .appearance = appearance_of(world(), replica_->find(id))};
}

}  // namespace sidestep::sim
