#include "sim/world/world.hpp"

#include <algorithm>
#include <utility>

#include "sim/tiles/free_place.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

/// Deeper than moves and changes alone can nest, so an outer despawn is there to finish the job.
constexpr int kMaxDespawnDepth = 2 * (kMaxChangeDepth + kMaxMoveDepth);

/// Far beyond any map, and small enough that adding a position or a remainder cannot overflow.
Offset bounded(Offset by) {
  constexpr Fixed kLongest{std::int64_t{1} << 62};
  return {std::clamp(by.x, -kLongest, kLongest), std::clamp(by.y, -kLongest, kLongest)};
}

/// Puts a move on the chain while `travel(record)` carries it out.
template <class Travel>
MoveResult run_move(Engine& engine, EntityId id, MoveKind kind, std::optional<Facing> facing,
                    Travel travel) {
  if (!engine.entities.alive(id)) return {Outcome::kRefused};
  if (!engine.chain.has_room()) {
    ++engine.refusals.moves;
    return {Outcome::kRefused};
  }
  ++engine.revision;
  Entity& entity = engine.entities.at(id.slot);
  if (engine.chain.cancel(id)) entity.motion.remainder = {};

  MoveRecord& record = engine.chain.push(id);
  record.kind = kind;
  record.from = entity.position;
  record.old_facing = entity.motion.facing;
  record.new_facing = entity.motion.facing = facing.value_or(record.old_facing);
  MoveResult result = travel(record);
  if (record.cancelled) result.outcome = Outcome::kCancelled;
  engine.chain.pop();
  return result;
}

}  // namespace

World::World(std::shared_ptr<const TileMap> map, std::uint64_t seed, Behaviours behaviours)
    : engine_{std::make_unique<Engine>(*this, std::move(map), seed, std::move(behaviours))} {}

World::World(World&& other) noexcept { *this = std::move(other); }

World& World::operator=(World&& other) noexcept {
  engine_ = std::move(other.engine_);
  if (engine_) engine_->world = this;
  return *this;
}

World::~World() = default;

EntityId World::spawn(const EntitySpec& spec, const Position& at) {
  Engine& engine = *engine_;
  const std::optional<Position> place = engine.geometry.spawn_place(spec.size, at);
  if (!place || !is_valid(spec) || !engine.admit_change()) return {};
  const EntityId id = engine.entities.add(spec, *place);
  const Entity& entity = engine.entities.at(id.slot);
  engine.grid.insert(id.slot, entity.box());
  engine.geometry.record_overlaps(entity, Ledger::Overlap::kBegan);
  engine.settle(id);
  return id;
}

bool World::despawn(EntityId id) {
  Engine& engine = *engine_;
  if (!engine.entities.alive(id)) return false;
  ++engine.revision;
  engine.chain.cancel(id);
  engine.entities.retire(id);
  engine.grid.erase(id.slot);
  engine.geometry.record_overlaps(engine.entities.at(id.slot), Ledger::Overlap::kEnded);

  // A fuse of entities, each despawning the next, would otherwise overflow the stack.
  engine.late_despawns.push_back(id);
  while (engine.notice_depth < kMaxDespawnDepth && !engine.late_despawns.empty()) {
    const EntityId leaving = engine.late_despawns.back();
    engine.late_despawns.pop_back();
    engine.settle(leaving);
    engine.entities.release(leaving);
  }
  return true;
}

const EntityTable& World::entities() const { return engine_->entities; }

bool World::set_motion(EntityId id, const Motion& motion) {
  if (!entities().alive(id) || !is_valid(motion)) return false;
  engine_->entities.at(id.slot).motion = motion;
  return true;
}

MoveResult World::slide(EntityId id, Offset by, std::optional<Facing> facing) {
  return run_move(*engine_, id, MoveKind::kSlide, facing,
                  [&](MoveRecord& record) { return engine_->geometry.slide(record, bounded(by)); });
}

MoveResult World::jump(EntityId id, Offset by, std::optional<Facing> facing) {
  if (!entities().alive(id)) return {Outcome::kRefused};
  const Position& from = find(id)->position;
  by = bounded(by);
  return jump_to(id, {from.x + by.x, from.y + by.y, from.elevation}, facing);
}

MoveResult World::jump_to(EntityId id, const Position& to, std::optional<Facing> facing) {
  return run_move(*engine_, id, MoveKind::kJump, facing, [&](MoveRecord& record) {
    const Offset end = bounded({to.x, to.y});
    return engine_->geometry.jump(record, {end.x, end.y, to.elevation});
  });
}

MoveResult World::move(EntityId id, Offset by, std::optional<Facing> facing) {
  if (!entities().alive(id)) return {Outcome::kRefused};
  const bool far = engine_->geometry.is_beyond_a_step(find(id)->spec, bounded(by));
  return far ? jump(id, by, facing) : slide(id, by, facing);
}

const MoveRecord* World::current_move() const { return engine_->chain.innermost(); }

Refusals World::refusals() const { return engine_->refusals; }

const TileMap& World::map(LevelId) const { return engine_->geometry.tiles().map(); }

TileKindId World::tile_at(Cell cell, LevelId) const { return engine_->geometry.tiles().at(cell); }

bool World::hits_wall(const Box& box, LevelId, LayerSet) const {
  return engine_->geometry.tiles().hits_wall(box);
}

bool World::set_tile(Cell cell, TileKindId kind, LevelId) {
  return engine_->geometry.set_tile({cell, kind});
}

std::vector<Tile> World::take_changed_tiles() { return engine_->geometry.take_changed_tiles(); }

std::vector<Tile> World::tile_overlay() const { return save().overlay; }

Random& World::random() { return engine_->random; }

std::optional<Position> World::find_free_place(Size size, LevelId) {
  return free_place(*engine_, size);
}

}  // namespace sidestep::sim
