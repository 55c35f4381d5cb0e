#include "sim/predict/predictor.hpp"

#include "sim/predict/pose_tracker.hpp"
#include "sim/world/phases.hpp"

namespace sidestep::sim {
namespace {

/// Bounds the work of a snapshot. A client that is further ahead has lost its connection.
constexpr std::size_t kMostUnapplied = 256;

}  // namespace

std::unique_ptr<Predictor> Predictor::from_rules(std::string_view bytes) {
  std::optional<Rules> rules = unpack_rules(bytes);
  return rules ? std::make_unique<Predictor>(std::move(*rules)) : nullptr;
}

Predictor::Predictor(Rules rules)
    : rules_{std::make_unique<const Rules>(std::move(rules))},
      replica_{std::make_unique<Replica>(rules_->game)},
      poses_{std::make_unique<PoseTracker>(*replica_, 1'000'000 / rules_->tick_rate)} {}

Predictor::~Predictor() = default;

void Predictor::input(std::uint32_t sequence, const Intent& intent, Microseconds now) {
  if (unapplied_.size() == kMostUnapplied) unapplied_.erase(unapplied_.begin());
  unapplied_.push_back({sequence, intent});
  if (own_ == 0) return;
  play(intent, now);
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

bool Predictor::reconcile(std::uint32_t entity, std::uint32_t tick, std::uint32_t last_input,
                          Point corner, std::string_view own, Microseconds now) {
  std::vector<VisibleEntity> seen = std::exchange(seen_, {});
  auto next = unapplied_.begin();
  for (; next != unapplied_.end() && next->sequence <= last_input; ++next) {
    last_applied_ = next->intent;
  }
  unapplied_.erase(unapplied_.begin(), next);
  const std::optional<OwnState> truth = unpack_own(rules_->game, corner, own);
  // In a container a player goes where it goes, which only the server knows.
  if (entity == 0 || !truth || truth->entity.container) {
    stop();
    return truth || own.empty();
  }
  if (entity != own_) stop();
  if (!replica_->reset(tick, entity, *truth, last_applied_, std::move(seen))) {
    stop();
    return false;
  }
  own_ = entity;
  stand_ins_ = truth->stand_ins;
  for (const Sent& sent : unapplied_) play(sent.intent, now);
  const bool jumped = std::exchange(server_jumps_, truth->entity.jumps) != truth->entity.jumps;
  corrections_ += poses_->show_snapshot(own_, jumped, now) ? 1 : 0;
  return true;
}

void Predictor::stop() {
  own_ = 0;
  poses_->forget();
}

void Predictor::play(const Intent& intent, Microseconds now) {
  if (stand_ins_ > 0 && stands_in_for(last_applied_, intent)) {
    --stand_ins_;
    return;
  }
  stand_ins_ = 0;
  World& world = replica_->world();
  const EntityId id = replica_->find(own_);
  if (!world.entities().alive(id)) return;

  const PlayerIntent player{id, intent};
  const auto run = [&](Phase::Stage stage) { run_stage(world, stage, true, {&player, 1}); };
  poses_->note_looks();
  run(Phase::Stage::kMoves);
  run(Phase::Stage::kCombat);
  poses_->follow_changed(PoseTracker::Change::kAny, now);
  // Belts carry others whatever the player does, so of the tick's own work only doors are followed.
  poses_->note_looks();
  run(Phase::Stage::kWorld);
  poses_->follow_changed(PoseTracker::Change::kSolidity, now);
}

std::optional<Pose> Predictor::pose(std::uint32_t id, Microseconds now) const {
  return poses_->pose(id, now);
}

std::optional<sectors::Planes> Predictor::planes(std::uint32_t sector, Microseconds now) const {
  return poses_->planes(sector, now);
}

std::vector<std::uint32_t> Predictor::moved_sectors() const { return poses_->moved_sectors(); }

const World& Predictor::world() const { return replica_->world(); }
const Game& Predictor::game() const { return rules_->game; }

}  // namespace sidestep::sim
