#include "sim/predict/pose_tracker.hpp"

namespace sidestep::sim {
namespace {

/// Snapshots are drawn a little in the past, so they take over only once they have caught up.
constexpr Microseconds kFollowTime = 500'000;

}  // namespace

void PoseTracker::forget() {
  own_ = 0;
  followed_.clear();
  level_.reset();
  planes_.clear();
}

void PoseTracker::note_looks() {
  before_.clear();
  for (const Entity& entity : world().entities()) {
    if (const std::uint32_t id = replica_->id_of(entity.id))
      before_.emplace_back(id, look_at(&entity));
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
    const std::uint32_t id = platform && !platform->path.empty() ? replica_->id_of(entity.id) : 0;
    if (id != 0) followed_.try_emplace(id, Followed{look_at(&entity)}).first->second.touched = now;
  }
}

void PoseTracker::follow_spawns(Microseconds now) {
  std::erase_if(followed_, [&](const auto& entry) {
    return entry.second.is_spawn && !spawns_->find(entry.first);
  });
  for (const SpawnTracker::Spawn& spawn : spawns_->all()) {
    const std::uint32_t id = spawn.provisional_id;
    Followed& followed = followed_.try_emplace(id, Followed{look_at(find(id))}).first->second;
    followed.touched = now;
    followed.is_spawn = true;
  }
}

bool PoseTracker::follow_planes() {
  const Entity* own = find(own_);
  if (!own) return false;
  const LevelId level = own->position.level;
  const bool arrives = std::exchange(level_, level) != level;
  if (arrives) planes_.clear();
  for (const SectorState& state : world().sector_overlay()) {
    if (state.sector.level != level) continue;
    const sectors::MapSector& loaded =
        world().game().levels[level].sectors->sectors[state.sector.index];
    planes_.try_emplace(state.sector.index, arrives ? Offset{state.floor, state.ceiling}
                                                    : pixels(loaded.floor, loaded.ceiling));
  }
  return true;
}

Offset PoseTracker::heights_of(std::uint32_t sector) const {
  const SectorState state = *world().sector({sector, *level_});
  return {state.floor, state.ceiling};
}

PoseTracker::Look PoseTracker::look_at(const Entity* entity) {
  if (entity == nullptr || entity->container) return {};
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
  // One that was out of view may have gone anywhere meanwhile.
  jumped |= !look.present || latest.jumps != look.jumps || latest.level != look.level;
  look = latest;
  if (jumped) *this = {.look = latest, .touched = touched, .is_spawn = is_spawn};
  return !jumped;
}

void PoseTracker::show_step(Microseconds now) {
  follow_spawns(now);
  for (auto& [id, followed] : followed_) {
    const Entity* entity = find(id);
    if (!followed.update(look_at(entity), false)) continue;
    const int ticks = std::max<int>(entity->motion.glide_ticks, 1);
    followed.smoother.glide_to(followed.look.corner, now, ticks * tick_length_);
    followed.height.glide_to({followed.look.elevation, {}}, now, tick_length_);
  }
  if (!follow_planes()) return;
  for (auto& [sector, smoother] : planes_) smoother.glide_to(heights_of(sector), now, tick_length_);
}

bool PoseTracker::show_snapshot(std::uint32_t own, bool server_jumped, Microseconds now) {
  if (std::exchange(own_, own) != own)
    followed_.insert_or_assign(own, Followed{look_at(find(own))});
  follow_platforms(now);
  follow_spawns(now);
  std::erase_if(followed_, [&](const auto& entry) {
    return entry.first != own_ && now - entry.second.touched > kFollowTime;
  });
  bool corrected = false;
  for (auto& [id, followed] : followed_) {
    const Look look = look_at(find(id));
    const Look& shown = followed.look;
    const bool is_elsewhere = look.corner != shown.corner || look.elevation != shown.elevation ||
                              look.level != shown.level;
    const bool wrong =
        id == own_ && (look.present != shown.present || (look.present && is_elsewhere));
    corrected |= wrong;
    // The counts of jumps agree if the server made another jump than the one predicted.
    if (!followed.update(look, wrong && server_jumped)) continue;
    followed.smoother.correct_to(look.corner, now);
    followed.height.correct_to({look.elevation, {}}, now);
  }
  if (!follow_planes()) return corrected;
  for (auto& [sector, smoother] : planes_) smoother.correct_to(heights_of(sector), now);
  return corrected;
}

std::optional<Pose> PoseTracker::pose(std::uint32_t id, Microseconds now) const {
  const SpawnTracker::Spawn* spawn = spawns_->find(id);
  if (spawn) id = spawn->provisional_id;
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
              .appearance = id == own_ ? appearance_of(world(), replica_->find(id)) : Appearance{},
              .provisional_id = spawn ? id : 0,
              .is_shot = spawn && spawn->is_shot};
}

std::optional<sectors::Planes> PoseTracker::planes(std::uint32_t sector, Microseconds now) const {
  if (!level_ || !world().sector({sector, *level_})) return std::nullopt;
  const auto found = planes_.find(sector);
  const Offset heights = found == planes_.end() ? heights_of(sector) : found->second.at(now);
  return sectors::Planes{heights.x, heights.y};
}

std::vector<std::uint32_t> PoseTracker::moved_sectors() const {
  std::vector<std::uint32_t> indexes;
  indexes.reserve(planes_.size());
  for (const auto& entry : planes_) indexes.push_back(entry.first);
  return indexes;
}

}  // namespace sidestep::sim
