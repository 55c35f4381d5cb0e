#include "sim/predict/predictor.hpp"

#include "sim/game/map_properties.hpp"
#include "sim/predict/difference.hpp"
#include "sim/predict/pose_tracker.hpp"
#include "sim/predict/predicted_script.hpp"
#include "sim/world/parts.hpp"
#include "sim/world/phases.hpp"

namespace sidestep::sim {
namespace {

/// Bounds the work of a snapshot. A client that is further ahead has lost its connection.
constexpr std::size_t kMostUnapplied = 256;

template <class Kind>
void copy_properties(const std::vector<Kind>& from, std::vector<Kind>& to) {
  for (std::size_t at = 0; at < std::min(from.size(), to.size()); ++at) {
    const Table& properties = from[at].properties;
    to[at].properties = std::is_same_v<Kind, EntityKind> ? properties : as_public(properties);
  }
}

}  // namespace

std::unique_ptr<Predictor> Predictor::from_rules(std::string_view bytes) {
  std::optional<Rules> rules = unpack_rules(bytes);
  return rules ? std::make_unique<Predictor>(std::move(*rules)) : nullptr;
}

std::unique_ptr<Predictor> Predictor::from_rules(std::string_view bytes, const Game& drawn) {
  std::optional<Rules> rules = unpack_rules(bytes);
  if (!rules) return nullptr;
  Game& game = rules->game;
  copy_properties(drawn.areas, game.areas);
  copy_properties(drawn.entity_kinds, game.entity_kinds);
  for (std::size_t at = 0; at < std::min(drawn.levels.size(), game.levels.size()); ++at) {
    // The rules have only just been read, so nothing else has this map.
    copy_properties(drawn.levels[at].map->kinds, const_cast<TileMap&>(*game.levels[at].map).kinds);
  }
  return std::make_unique<Predictor>(std::move(*rules));
}

Predictor::Predictor(Rules rules)
    : rules_{std::make_unique<const Rules>(std::move(rules))},
      replica_{std::make_unique<Replica>(rules_->game)},
      spawns_{std::make_unique<SpawnTracker>(rules_->tick_rate)},
      poses_{std::make_unique<PoseTracker>(*replica_, *spawns_, 1'000'000 / rules_->tick_rate)} {}

Predictor::~Predictor() = default;

void Predictor::input(std::uint32_t sequence, const Intent& intent, Microseconds now) {
  const std::uint32_t held =
      (unapplied_.empty() ? last_applied_ : unapplied_.back().intent).buttons;
  if (unapplied_.size() == kMostUnapplied) unapplied_.erase(unapplied_.begin());
  unapplied_.push_back({sequence, intent});
  unapplied_.back().intent.pressed = intent.buttons & ~held;
  if (own_ == 0) return;
  play(unapplied_.back(), now);
  poses_->show_step(now);
}

bool Predictor::set_tile(std::uint32_t tick, const Tile& tile) {
  return replica_->set_tile(tick, tile);
}

bool Predictor::set_plane(std::uint32_t tick, std::string_view state) {
  const std::optional<SectorState> unpacked = unpack_plane(state);
  return unpacked && replica_->set_plane(tick, *unpacked);
}

bool Predictor::spend_line(std::uint32_t tick, Line line) {
  return replica_->spend_line(tick, line);
}

bool Predictor::see(std::uint32_t id, Point corner, int elevation, Facing facing,
                    std::string_view body) {
  std::optional<Body> unpacked = unpack_body(rules_->game, body);
  if (!unpacked || !is_in_reach(corner.x, corner.y) || !is_in_reach(elevation, 0)) return false;
  seen_.push_back({id, corner, elevation, facing, std::move(*unpacked)});
  return true;
}

void Predictor::describe(EntityDetails details) {
  if (seen_.empty()) return;
  seen_.back().container = details.container;
  details_.emplace_back(seen_.back().id, std::move(details));
}

void Predictor::add_details(std::span<const std::pair<std::uint32_t, EntityDetails>> details) {
  for (const auto& [id, known] : details) {
    const Entity* entity = world().find(replica_->find(id));
    if (!entity) continue;
    replica_->describe(entity->id, known.properties, known.looks);
    if (script_ && entity->spec.kind == kPlayerKind) script_->named(entity->id, known.name);
  }
}

bool Predictor::reconcile(std::uint32_t entity, std::uint32_t tick, std::uint32_t last_input,
                          Point corner, std::string_view own, Microseconds now) {
  std::vector<VisibleEntity> seen = std::exchange(seen_, {});
  const auto details = std::exchange(details_, {});
  auto next = unapplied_.begin();
  for (; next != unapplied_.end() && next->sequence <= last_input; ++next) {
    last_applied_ = next->intent;
    last_applied_.pressed = 0;
  }
  unapplied_.erase(unapplied_.begin(), next);
  const std::optional<OwnState> truth = unpack_own(rules_->game, corner, own);
  // In a container a player goes where it goes, which only the server knows.
  if (entity == 0 || !truth || truth->entity.container) {
    stop();
    return truth || own.empty();
  }
  if (entity != own_) stop();
  spawns_->reconcile(tick, last_input, *truth, seen);
  if (!replica_->reset(tick, entity, *truth, last_applied_, std::move(seen))) {
    stop();
    return false;
  }
  own_ = entity;
  stand_ins_ = truth->stand_ins;
  add_details(details);
  if (script_) script_->restored(replica_->find(own_));
  const std::vector<PlayerRecord> before = std::exchange(records_, {});
  record();
  for (const Sent& sent : unapplied_) play(sent, now);
  const bool jumped = std::exchange(server_jumps_, truth->entity.jumps) != truth->entity.jumps;
  if (!poses_->show_snapshot(own_, jumped, now)) return true;

  ++corrections_;
  const auto predicted = std::ranges::find(before, tick, &PlayerRecord::tick);
  difference_ = predicted != before.end()
                    ? describe_difference(world(), *predicted, records_.front())
                    : "the server ran ahead of the inputs";
  return true;
}

void Predictor::stop() {
  own_ = 0;
  records_.clear();
  spawns_->forget();
  poses_->forget();
}

void Predictor::record() {
  // No snapshot has come for a long time, and none could be compared with these.
  if (records_.size() > kMostUnapplied) return;
  records_.push_back(record_of_player(world(), replica_->find(own_)));
  spawns_->record(*replica_);
}

void Predictor::play(const Sent& sent, Microseconds now) {
  if (stand_ins_ > 0 && stands_in_for(last_applied_, sent.intent)) {
    --stand_ins_;
    return;
  }
  stand_ins_ = 0;
  World& world = replica_->world();
  const EntityId id = replica_->find(own_);
  if (!world.entities().alive(id)) return;

  const PlayerIntent player{id, sent.intent};
  const auto run = [&](Phase::Stage stage) { run_stage(world, stage, true, {&player, 1}); };
  poses_->note_looks();
  if (script_) script_->begin_tick(sent.sequence, player);
  run(Phase::Stage::kMoves);
  run(Phase::Stage::kCombat);
  poses_->follow_changed(PoseTracker::Change::kAny, now);
  // Belts carry others whatever the player does, so of the tick's own work only doors are followed.
  poses_->note_looks();
  run(Phase::Stage::kWorld);
  poses_->follow_changed(PoseTracker::Change::kSolidity, now);
  if (script_) script_->end_tick();
  spawns_->name(take_report(world.parts().characters).spawns, sent.sequence, *replica_);
  if (world.entities().alive(id)) record();
}

std::optional<Pose> Predictor::pose(std::uint32_t id, Microseconds now) const {
  return poses_->pose(id, now);
}

std::vector<PredictedSpawn> Predictor::spawns() const {
  std::vector<PredictedSpawn> all;
  for (const SpawnTracker::Spawn& spawn : spawns_->all()) {
    const Entity* entity = world().find(replica_->find(spawn.provisional_id));
    const bool is_there = entity && !entity->container;
    all.push_back({spawn.provisional_id, spawn.id, is_there ? entity->id : EntityId{}});
  }
  return all;
}

std::optional<std::uint32_t> Predictor::first_unseen_shot() const {
  for (const SpawnTracker::Spawn& spawn : spawns_->all()) {
    if (spawn.is_shot && spawn.seen_tick == 0 && !spawn.states.empty()) return spawn.sequence;
  }
  return std::nullopt;
}

void Predictor::set_script(PredictedScript* script, Behaviours behaviours) {
  script_ = script;
  replica_->set_behaviours(std::move(behaviours));
}

std::optional<sectors::Planes> Predictor::planes(std::uint32_t sector, Microseconds now) const {
  return poses_->planes(sector, now);
}

std::vector<std::uint32_t> Predictor::moved_sectors() const { return poses_->moved_sectors(); }

const World& Predictor::world() const { return replica_->world(); }
World& Predictor::world_for_script() { return replica_->world(); }
const Game& Predictor::game() const { return rules_->game; }

}  // namespace sidestep::sim
