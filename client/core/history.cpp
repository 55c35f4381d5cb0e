#include "client/core/history.hpp"

#include <algorithm>
#include <numbers>

namespace sidestep::client {
namespace {

constexpr double kKeptSeconds = 2;

Spot spot_of(sim::Point point, int elevation) {
  return {static_cast<double>(point.x), static_cast<double>(point.y),
          static_cast<double>(elevation)};
}

/// The point `share` of the way along, held between the two ends.
Spot spot_between(const Spot& from, const Spot& to, double share) {
  const auto along = [&](double a, double b) { return a + (b - a) * std::clamp(share, 0.0, 1.0); };
  return {along(from.x, to.x), along(from.y, to.y), along(from.elevation, to.elevation)};
}

bool is_continuous(const protocol::Traits& was, const protocol::Traits& is) {
  return was.jumps == is.jumps && was.level == is.level && was.container == is.container;
}

}  // namespace

const ShownEntity* find_shown(std::span<const ShownEntity> entities, std::uint32_t id) {
  const auto found = std::ranges::lower_bound(entities, id, {}, &ShownEntity::id);
  return found != entities.end() && found->id == id ? &*found : nullptr;
}

// Large properties are left out, or each edit would cost as much as all of them.
std::shared_ptr<const EntityRecord> History::make_record(std::uint32_t slot,
                                                         protocol::EntityState state) {
  if (state.traits.large_properties) state.traits.properties = {};
  std::string bytes;
  write_entity(slot, state, bytes);
  return std::make_shared<EntityRecord>(
      EntityRecord{std::move(state.traits), std::move(bytes), ++revisions_});
}

void History::add(const protocol::View& view) {
  const double tick = view.tick();
  Moment moment{tick, {spot_of(view.origin(), view.elevation()), entities_of(view)}};
  moment.passages.reserve(moment.picture.entities.size());
  for (const ShownEntity& entity : moment.picture.entities) {
    moment.passages.push_back(passage_to(entity, tick));
  }
  moments_.push_back(std::move(moment));
  while (moments_.front().tick < tick - kKeptSeconds * tick_rate_) {
    last_forgotten_ = std::move(moments_.front().picture);
    moments_.pop_front();
  }
}

std::vector<ShownEntity> History::entities_of(const protocol::View& view) {
  enum class Mention : std::uint8_t { kNone, kMoved, kWhole };
  std::vector<Mention> mentions(view.slots().size());
  for (const std::uint32_t slot : view.changed()) mentions[slot] = Mention::kMoved;
  for (const std::uint32_t slot : view.filled()) mentions[slot] = Mention::kWhole;

  std::vector<ShownEntity> entities;
  for (std::uint32_t slot = 0; slot < mentions.size(); ++slot) {
    const protocol::EntityState& state = view.slots()[slot];
    if (state.id == 0) continue;
    const ShownEntity* old =
        mentions[slot] == Mention::kWhole ? nullptr : find_shown(newest(), state.id);
    entities.push_back(
        {.id = state.id,
         .at = spot_of(state.place.corner, state.stance.elevation),
         .aim = state.stance.aim * (2 * std::numbers::pi / 256),
         .facing = static_cast<sim::Facing>(state.place.facing),
         .status = state.status,
         .level = state.traits.level,
         .solid = state.traits.solid,
         .changed_tick = old && mentions[slot] == Mention::kNone ? old->changed_tick : view.tick(),
         .record = old ? old->record : make_record(slot, state)});
  }
  std::ranges::sort(entities, {}, &ShownEntity::id);
  return entities;
}

History::Passage History::passage_to(const ShownEntity& entity, double tick) const {
  const double start = moments_.empty() ? tick - 1 : moments_.back().tick;
  const ShownEntity* was = find_shown(newest(), entity.id);
  if (!was || !is_continuous(was->traits(), entity.traits())) return {entity.at, start, tick};
  const Passage& old = moments_.back().passages[was - newest().data()];
  if (was->at == entity.at) return old;
  return {old.place_at(start, was->at), start, std::max(tick, start + entity.traits().glide_ticks)};
}

Spot History::Passage::place_at(double tick, const Spot& to) const {
  return spot_between(from, to, (tick - start) / (end - start));
}

std::span<const ShownEntity> History::newest() const {
  return moments_.empty() ? std::span<const ShownEntity>{} : moments_.back().picture.entities;
}

std::span<const ShownEntity> History::previous() const {
  return (moments_.size() > 1 ? moments_[moments_.size() - 2].picture : last_forgotten_).entities;
}

History::Picture History::at(double tick) const {
  if (moments_.empty()) return {};
  tick = std::min(tick, moments_.back().tick);
  const auto after = std::ranges::lower_bound(moments_, tick, {}, &Moment::tick);
  Picture picture = after->picture;
  if (after != moments_.begin()) {
    const Moment& before = *std::prev(after);
    const double share = (tick - before.tick) / (after->tick - before.tick);
    picture.camera = spot_between(before.picture.camera, picture.camera, share);
  }
  for (std::size_t index = 0; index < picture.entities.size(); ++index) {
    Spot& place = picture.entities[index].at;
    place = after->passages[index].place_at(tick, place);
  }
  return picture;
}

}  // namespace sidestep::client
