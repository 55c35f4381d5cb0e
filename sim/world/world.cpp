#include "sim/world/world.hpp"

#include <utility>

#include "sim/kernel/moves.hpp"
#include "sim/kernel/spawns.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {

World::World(std::shared_ptr<const Game> game, std::uint64_t seed, Behaviours behaviours)
    : parts_{std::make_unique<WorldParts>(std::move(game), seed, std::move(behaviours))} {
  parts_->kernel.world = this;
}

World::World(std::shared_ptr<const TileMap> map, std::uint64_t seed, Behaviours behaviours)
    : World{std::make_shared<const Game>(game_of(std::move(map))), seed, std::move(behaviours)} {}

World::World(World&& other) noexcept { *this = std::move(other); }

World& World::operator=(World&& other) noexcept {
  parts_ = std::move(other.parts_);
  if (parts_) parts_->kernel.world = this;
  return *this;
}

World::~World() = default;

const Game& World::game() const { return *parts_->kernel.game; }
std::uint64_t World::ticks() const { return parts_->kernel.ticks; }
Random& World::random() { return parts_->kernel.random; }
Refusals World::refusals() const { return parts_->kernel.refusals; }
std::uint64_t World::work_ordered() const { return parts_->walks.work_ordered(); }
std::uint64_t World::work_done() const { return parts_->kernel.work; }

bool World::set_behaviours(Behaviours behaviours) {
  if (parts_->kernel.is_in_notice()) return false;
  parts_->set_rules(std::move(behaviours));
  return true;
}

// Entities

void World::populate() {
  for (const Placement& placement : game().placements) spawn(placement);
}

EntityId World::spawn(const EntitySpec& spec, const Position& at) {
  return sim::spawn(parts_->kernel, spec, at);
}
EntityId World::spawn(const Placement& placement) { return sim::spawn(parts_->kernel, placement); }
bool World::despawn(EntityId id) { return sim::despawn(parts_->kernel, id); }
bool World::set_motion(EntityId id, const Motion& motion) {
  if (!entities().alive(id) || !is_valid(motion)) return false;
  parts_->kernel.at(id).motion = motion;
  return true;
}
bool World::set_spec(EntityId id, const EntitySpec& spec) {
  return sim::set_spec(parts_->kernel, id, spec);
}

const EntityTable& World::entities() const { return parts_->kernel.entities; }
std::vector<EntityId> World::entities_in(const Box& box, LevelId level) const {
  return parts_->kernel.entities_in(box, level);
}
std::span<const EntityId> World::contents(EntityId container) const {
  if (!entities().alive(container)) return {};
  return parts_->kernel.contents_of(*find(container));
}

// Moves

MoveResult World::slide(EntityId id, Offset by, std::optional<Facing> facing) {
  return sim::slide(parts_->kernel, id, by, facing);
}
MoveResult World::jump(EntityId id, Offset by, std::optional<Facing> facing) {
  return sim::jump(parts_->kernel, id, by, facing);
}
MoveResult World::jump_to(EntityId id, const Position& to, std::optional<Facing> facing) {
  return sim::jump_to(parts_->kernel, id, to, facing);
}
MoveResult World::move(EntityId id, Offset by, std::optional<Facing> facing) {
  return move_by(parts_->kernel, id, by, facing);
}
MoveResult World::move_to(EntityId id, const Position& to, std::optional<Facing> facing) {
  return sim::move_to(parts_->kernel, id, to, facing);
}
MoveResult World::move_into(EntityId id, EntityId container) {
  return sim::move_into(parts_->kernel, id, container);
}

const MoveRecord* World::current_move() const { return parts_->kernel.chain.innermost(); }

std::vector<TracedMove> World::trace_moves(bool on) {
  if (current_move() != nullptr) return {};
  std::optional<std::vector<TracedMove>> next;
  if (on) next.emplace();
  return std::exchange(parts_->kernel.chain.trace, std::move(next))
      .value_or(std::vector<TracedMove>{});
}

MoveResult World::step(EntityId id, const Course& course, Fixed speed) {
  return parts_->walks.step(id, course, speed);
}
bool World::walk(EntityId id, const Course& course, int lag, Fixed speed) {
  return parts_->walks.order(id, course, lag, speed);
}
void World::stop_walking(EntityId id) { parts_->walks.stop(id); }
const Walk* World::walk_of(EntityId id) const { return parts_->walks.find(id); }

// A game's own data

const Table& World::room_data() const { return parts_->room_data; }
Table& World::room_data() { return parts_->room_data; }
const Table& World::host_data() const { return parts_->host_data; }
Table& World::host_data() { return parts_->host_data; }
const Table& World::data(EntityId id) const { return parts_->kernel.extras_of(id).data; }
const Table& World::properties(EntityId id) const {
  return parts_->kernel.extras_of(id).properties;
}

Table* World::edit_data(EntityId id) {
  return find(id) ? &parts_->kernel.extras.edit_data(id.slot) : nullptr;
}
Table* World::edit_properties(EntityId id) {
  return find(id) ? &parts_->kernel.extras.edit_properties(id.slot) : nullptr;
}
const Table& World::host_data(EntityId id) const { return parts_->kernel.extras_of(id).host_data; }
Table* World::edit_host_data(EntityId id) {
  return find(id) ? &parts_->kernel.extras.edit_host_data(id.slot) : nullptr;
}
bool World::may_have_entity_host_data() const { return parts_->kernel.extras.has_had_host_data(); }
std::uint64_t World::properties_stamp(EntityId id) const {
  return parts_->kernel.extras_of(id).properties_stamp;
}
std::size_t World::weigh_entity_tables() { return parts_->kernel.extras.weigh(); }

}  // namespace sidestep::sim
