#include "client/core/own_spawns.hpp"

#include <algorithm>

#include "protocol/values/value_codec.hpp"
#include "sim/world/world.hpp"

namespace sidestep::client {
namespace {

constexpr std::chrono::duration<double, std::milli> kHandOverTime{200};

protocol::Traits predicted_traits(const sim::World& world, sim::EntityId id) {
  protocol::Traits traits{
      .properties = protocol::small_properties(world.properties(id)).value_or(sim::Table{})};
  protocol::copy_traits(*world.find(id), traits);
  return traits;
}

}  // namespace

void OwnSpawns::learn_ids() {
  if (session_->predictor() == nullptr) return;
  const std::uint32_t tick = session_->view().tick();
  for (const sim::PredictedSpawn& predicted : session_->predictor()->spawns()) {
    Spawn& spawn = spawns_[predicted.provisional_id];
    spawn.id = predicted.id;
    spawn.known_tick = tick;
  }
  for (auto& [provisional_id, spawn] : spawns_) {
    if (find_shown(history_->newest(), spawn.id)) spawn.known_tick = tick;
  }
  // The past is drawn less than a second behind.
  const auto second = static_cast<std::uint32_t>(session_->world().tick_rate);
  std::erase_if(spawns_,
                [&](const auto& entry) { return tick - entry.second.known_tick > second; });
}

void OwnSpawns::lay_over(std::vector<ShownEntity>& entities, SpotsById& posed, Time now) {
  const sim::Predictor* predictor = session_->predictor();
  if (predictor == nullptr) return;
  std::map<std::uint32_t, bool> is_predicted;  // And whether it is there, by provisional id.
  for (const sim::PredictedSpawn& predicted : predictor->spawns()) {
    const std::optional<sim::Pose> pose = session_->pose(predicted.provisional_id, now);
    Spawn& spawn = spawns_[predicted.provisional_id];
    if (!pose || spawn.handed_over) continue;
    const bool is_there = pose->present && predicted.entity;
    if (is_there) draw_predicted(predicted, *pose, spawn);
    // These must be drawn where their hits are judged, as soon as the past has them.
    const bool belongs_in_past = is_there && (pose->is_shot || spawn.drawn->status.health > 0);
    if (belongs_in_past && find_shown(entities, spawn.id)) continue;
    is_predicted[predicted.provisional_id] = is_there;
  }

  std::vector<ShownEntity> added;
  for (auto& [provisional_id, spawn] : spawns_) {
    const auto past = std::ranges::find(entities, spawn.id, &ShownEntity::id);
    const auto predicted = is_predicted.find(provisional_id);
    if (predicted != is_predicted.end()) {
      if (past != entities.end()) entities.erase(past);
      if (predicted->second) added.push_back(*spawn.drawn);
    } else if (past != entities.end()) {
      past->provisional_id = provisional_id;
      draw_from_past(spawn, *past, now);
    }
  }
  if (added.empty()) return;
  for (const ShownEntity& entity : added) posed[entity.id] = entity.at;
  entities.insert(entities.end(), added.begin(), added.end());
  std::ranges::sort(entities, {}, &ShownEntity::id);
}

void OwnSpawns::draw_predicted(const sim::PredictedSpawn& predicted, const sim::Pose& pose,
                               Spawn& spawn) {
  const sim::World& world = session_->predictor()->world();
  ShownEntity& drawn = spawn.drawn ? *spawn.drawn : spawn.drawn.emplace();
  const std::uint32_t id = predicted.id != 0 ? predicted.id : predicted.provisional_id;
  if (const ShownEntity* newest = find_shown(history_->newest(), id)) {
    drawn = *newest;
  } else if (protocol::Traits traits = predicted_traits(world, predicted.entity);
             drawn.id != id || drawn.traits() != traits) {
    drawn = {.id = id,
             .status = {.health = sim::appearance_of(world, predicted.entity).health},
             .changed_tick = session_->view().tick(),
             .record = history_->make_record(0, {.id = id, .traits = std::move(traits)})};
  }
  drawn.provisional_id = predicted.provisional_id;
  drawn.take(pose);
}

void OwnSpawns::draw_from_past(Spawn& spawn, ShownEntity& past, Time now) {
  if (!spawn.handed_over) {
    spawn.handed_over = now;
    spawn.lead = spawn.drawn ? spawn.drawn->at - past.at : Spot{};
  }
  const double share = std::clamp(1 - (now - *spawn.handed_over) / kHandOverTime, 0.0, 1.0);
  past.at = {past.at.x + spawn.lead.x * share, past.at.y + spawn.lead.y * share,
             past.at.elevation + spawn.lead.elevation * share};
}

}  // namespace sidestep::client
