#include "sim/predict/predictor.hpp"

#include <algorithm>
#include <utility>

#include "sim/characters/phases.hpp"

namespace sidestep::sim {
namespace {

/// Bounds the work of a snapshot. A client that is further ahead has lost its connection.
constexpr std::size_t kMostUnapplied = 256;
/// Snapshots are drawn a little in the past, so they take over only once they have caught up.
constexpr Microseconds kFollowTime = 500'000;

}  // namespace

Predictor::Predictor(Rules rules)
    : rules_{std::move(rules)}, tick_length_{1'000'000 / rules_.tick_rate}, replica_{rules_.game} {}

void Predictor::input(std::uint32_t sequence, const Intent& intent, Microseconds now) {
  if (unapplied_.size() == kMostUnapplied) unapplied_.pop_front();
  unapplied_.push_back({sequence, intent});
  if (own_ == 0) return;
  play(intent, now);
  show_step(now);
}

bool Predictor::set_plane(std::uint32_t tick, std::string_view state) {
  const std::optional<SectorState> unpacked = unpack_plane(state);
  return unpacked && replica_.sectors().set_plane(tick, *unpacked);
}

bool Predictor::see(std::uint32_t id, Point corner, int elevation, Facing facing,
                    std::string_view body) {
  std::optional<Body> unpacked = unpack_body(rules_.game, body);
  if (!unpacked || !is_in_reach(corner.x, corner.y) || !is_in_reach(elevation, 0)) return false;
  seen_.push_back({id, corner, elevation, facing, std::move(*unpacked)});
  return true;
}

bool Predictor::reconcile(std::uint32_t entity, std::uint32_t tick, std::uint32_t last_input,
                          Point corner, std::string_view own, Microseconds now) {
  std::vector<VisibleEntity> seen = std::exchange(seen_, {});
  for (; !unapplied_.empty() && unapplied_.front().sequence <= last_input; unapplied_.pop_front()) {
    last_applied_ = unapplied_.front().intent;
  }
  const std::optional<OwnState> truth = unpack_own(rules_.game, corner, own);
  // In a container a player goes where it goes, which only the server knows.
  if (entity == 0 || !truth || truth->entity.container) {
    stop();
    return truth || own.empty();
  }
  if (entity != own_) stop();
  if (!replica_.reset(tick, entity, *truth, last_applied_, std::move(seen))) {
    stop();
    return false;
  }
  own_ = entity;
  const bool known = followed_.contains(own_);
  stand_ins_ = truth->stand_ins;
  for (const Sent& sent : unapplied_) play(sent.intent, now);
  if (!known) followed_.insert_or_assign(own_, Followed{look_at(find(own_))});
  follow_platforms(now);
  show_corrections(std::exchange(server_jumps_, truth->entity.jumps) != truth->entity.jumps, now);
  return true;
}

void Predictor::stop() {
  own_ = 0;
  followed_.clear();
  planes_.forget();
}

void Predictor::play(const Intent& intent, Microseconds now) {
  if (stand_ins_ > 0 && stands_in_for(last_applied_, intent)) {
    --stand_ins_;
    return;
  }
  stand_ins_ = 0;
  World& world = replica_.world();
  const EntityId id = replica_.find(own_);
  if (!world.entities().alive(id)) return;

  const PlayerIntent player{id, intent};
  begin_tick(world, {&player, 1});
  follow_changes([&] { carry_out(world, decide_all(world)); },
                 [](const Look& before, const Look& after) { return before != after; }, now);
  // Belts carry others whatever the player does, so of the tick's own work only doors are followed.
  follow_changes([&] { world.tick(); },
                 [](const Look& before, const Look& after) { return before.solid != after.solid; },
                 now);
}

template <class Act, class Matters>
void Predictor::follow_changes(Act act, Matters matters, Microseconds now) {
  before_.clear();
  for (const Entity& entity : world().entities()) {
    before_.emplace_back(Replica::wire_id(entity), look_at(&entity));
  }
  act();
  for (const auto& [id, before] : before_) {
    if (matters(before, look_at(find(id)))) {
      followed_.try_emplace(id, Followed{before}).first->second.touched = now;
    }
  }
}

// Even one that is pausing, or it would be drawn now in the present and now in the past.
void Predictor::follow_platforms(Microseconds now) {
  const std::vector<EntityKind>& kinds = world().game().entity_kinds;
  for (const Entity& entity : world().entities()) {
    if (entity.spec.kind >= kinds.size()) continue;
    const std::optional<Platform>& platform = kinds[entity.spec.kind].ready_made.platform;
    if (!platform || platform->path.empty()) continue;
    followed_.try_emplace(Replica::wire_id(entity), Followed{look_at(&entity)})
        .first->second.touched = now;
  }
}

const Entity* Predictor::find(std::uint32_t id) const { return world().find(replica_.find(id)); }

Predictor::Look Predictor::look_at(const Entity* entity) {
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

bool Predictor::Followed::update(const Look& latest, bool jumped) {
  if (!latest.present) {
    look.present = false;
    return false;
  }
  jumped |= latest.jumps != look.jumps || latest.level != look.level;
  look = latest;
  if (jumped) *this = {.look = latest, .touched = touched};
  return !jumped;
}

void Predictor::show_step(Microseconds now) {
  for (auto& [id, followed] : followed_) {
    const Entity* entity = find(id);
    if (!followed.update(look_at(entity), false)) continue;
    const int ticks = std::max<int>(entity->motion.glide_ticks, 1);
    followed.smoother.glide_to(followed.look.corner, now, ticks * tick_length_);
    followed.height.glide_to({followed.look.elevation, {}}, now, tick_length_);
  }
  if (const Entity* own = find(own_)) planes_.step(world(), own->position.level, now, tick_length_);
}

void Predictor::show_corrections(bool server_jumped, Microseconds now) {
  std::erase_if(followed_, [&](const auto& entry) {
    return entry.first != own_ && now - entry.second.touched > kFollowTime;
  });
  for (auto& [id, followed] : followed_) {
    const Look look = look_at(find(id));
    const bool wrong = id == own_ && (look.corner != followed.look.corner ||
                                      look.elevation != followed.look.elevation ||
                                      look.level != followed.look.level);
    corrections_ += wrong ? 1 : 0;
    // The counts of jumps agree if the server made another jump than the one predicted.
    if (!followed.update(look, wrong && server_jumped)) continue;
    followed.smoother.correct_to(look.corner, now);
    followed.height.correct_to({look.elevation, {}}, now);
  }
  if (const Entity* own = find(own_)) planes_.correct(world(), own->position.level, now);
}

std::optional<Pose> Predictor::pose(std::uint32_t id, Microseconds now) const {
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
              .appearance = appearance_of(world(), replica_.find(id))};
}

}  // namespace sidestep::sim
