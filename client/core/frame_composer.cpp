#include "client/core/frame_composer.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

#include "protocol/snapshots/snapshot.hpp"

namespace sidestep::client {
namespace {

/// A frame is taken to be on screen until the next is asked for, or for this long.
constexpr Duration kOnScreenTime = std::chrono::milliseconds{250};

void take_own_states(const sim::Pose& pose, ShownEntity& entity) {
  entity.status.move = pose.appearance.move;
  entity.status.action = pose.appearance.action;
  entity.status.stage = static_cast<sim::AbilityStage>(pose.appearance.stage);
  entity.aim = pose.appearance.aim * (2 * std::numbers::pi / 65536);
}

}  // namespace

void FrameComposer::add(const protocol::Snapshot& snapshot, Time now) {
  clock_.observe(snapshot.tick, now);
  history_.add(session_->view());
  spawns_.learn_ids();
  for (const protocol::SectorChange& change : snapshot.sectors) {
    const sim::Sector sector{change.sector, static_cast<sim::LevelId>(change.level)};
    planes_.add(*session_->world().game, sector, *session_->view().report(sector));
  }
}

// The player answers to the picture that they have, however slowly it is being redrawn.
std::uint32_t FrameComposer::tick_on_screen(Time now) {
  const double tick = drawn_at_ >= now - kOnScreenTime ? drawn_tick_ : clock_.shown_tick(now);
  return static_cast<std::uint32_t>(std::round(tick));
}

DrawnFrame FrameComposer::compose(Time now) {
  drawn_tick_ = clock_.shown_tick(now);
  drawn_at_ = now;
  const History::Picture past = history_.at(drawn_tick_);
  DrawnFrame frame{drawn_tick_, static_cast<sim::LevelId>(session_->view().level()), past.camera};
  SpotsById posed = lay_poses_over(past.entities, now, frame);
  spawns_.lay_over(frame.entities, posed, now);
  if (const ShownEntity* own = find_shown(frame.entities, session_->self_id())) {
    const sim::Game& game = *session_->world().game;
    frame.level = own->level < game.levels.size() ? own->level : game.start_level;
    frame.camera = own->centre();
  }
  std::erase_if(frame.entities, [&](const ShownEntity& entity) {
    return entity.level != frame.level || entity.traits().container != 0;
  });

  const HeightsBySector past_planes = planes_.at(frame.level, frame.tick);
  frame.planes = present_planes(past_planes, now);
  const SpotsById carried = riders_.place(past.entities, posed, now);
  for (ShownEntity& entity : frame.entities) {
    if (posed.contains(entity.id)) continue;
    if (carried.contains(entity.id)) {
      entity.at = carried.at(entity.id);
    } else {
      keep_on_floor(entity, past_planes, frame.planes);
    }
  }
  return frame;
}

// Whoever can be hit must be drawn where the hit will be judged, unless the player can act on them
// through a behaviour that is predicted.
bool FrameComposer::may_be_posed(const ShownEntity& entity) const {
  const std::uint32_t kind = entity.traits().kind;
  return entity.id == session_->self_id() || session_->world().abilities[kind].max_health == 0 ||
         (session_->traits_of_kind(kind) & sim::trait::kPredicted) != 0;
}

/// Fills in the frame's entities, and gives the places of those that are predicted.
SpotsById FrameComposer::lay_poses_over(std::span<const ShownEntity> past, Time now,
                                        DrawnFrame& frame) const {
  // What has been picked up is still in the past, though it has left the newest snapshot.
  std::vector<ShownEntity> known;
  std::ranges::set_union(history_.newest(), past, std::back_inserter(known), {}, &ShownEntity::id,
                         &ShownEntity::id);
  SpotsById posed;
  for (ShownEntity& entity : known) {
    const auto pose = may_be_posed(entity) ? session_->pose(entity.id, now) : std::nullopt;
    if (!pose || pose->provisional_id != 0) {
      if (const ShownEntity* then = find_shown(past, entity.id)) frame.entities.push_back(*then);
      continue;
    }
    const bool is_own = entity.id == session_->self_id();
    if (is_own) frame.predicted = spot_in_pixels(pose->predicted, pose->predicted_elevation);
    if (is_own) take_own_states(*pose, entity);
    entity.take(*pose);
    posed[entity.id] = entity.at;
    if (pose->present) frame.entities.push_back(std::move(entity));
  }
  return posed;
}

HeightsBySector FrameComposer::present_planes(HeightsBySector past, Time now) const {
  const sim::Predictor* predictor = session_->predictor();
  if (!predictor) return past;
  for (const std::uint32_t sector : predictor->moved_sectors()) past.try_emplace(sector);
  for (auto& [sector, heights] : past) {
    const std::optional<sim::sectors::Planes> present =
        predictor->planes(sector, microseconds_of(now));
    if (present) heights = {in_pixels(present->floor), in_pixels(present->ceiling)};
  }
  return past;
}

/// Floors are shown in the present, so one who is shown in the past is raised to stay on theirs.
void FrameComposer::keep_on_floor(ShownEntity& entity, const HeightsBySector& past,
                                  const HeightsBySector& present) const {
  // No sector map is larger, and within it nothing overflows.
  constexpr double kWidest = 1 << 16;
  const protocol::WorldData& world = session_->world();
  const Spot centre = entity.centre();
  if (present.empty() || world.layouts.empty() ||
      std::max(std::abs(centre.x), std::abs(centre.y)) > kWidest) {
    return;
  }
  const auto fixed = [](double pixels) {
    return sim::Fixed{static_cast<std::int64_t>(pixels * sim::Fixed::kOne)};
  };
  const auto sector = world.layouts[entity.level]->sector_at({fixed(centre.x), fixed(-centre.y)});
  if (!present.contains(sector)) return;
  const double was = past.contains(sector)
                         ? past.at(sector).floor
                         : in_pixels(starting_planes(*world.game, {sector, entity.level}).floor);
  const double is = present.at(sector).floor;
  if (was != is && std::abs(entity.at.elevation - was) <= kFooting) entity.at.elevation = is;
}

}  // namespace sidestep::client
