#include "sim/world/engine.hpp"

namespace sidestep::sim {

Contacts World::sense(EntityId id, int wall_reach) const {
  if (!entities().alive(id)) return {};
  return engine_->geometry.sense(*find(id), wall_reach);
}

Travelled World::travel(EntityId id, const Stride& stride) {
  return engine_->geometry.travel(id, stride);
}

void World::move_solids() {
  if (engine_->notice_depth == 0) engine_->geometry.move_solids();
}

Fixed World::floor_under(const EntitySpec& spec, const Position& at) const {
  return engine_->geometry.floor_under(spec, at);
}

MoveResult World::move_platform(EntityId id, Waypoint by) {
  if (game().kind == WorldKind::kSectors) return {Outcome::kRefused};
  return engine_->tiles.move_platform(id, by);
}

std::vector<EntityId> World::riders_of(EntityId id) const {
  std::vector<EntityId> riders;
  const WorkLimit limit{engine_->work, 16 * kMaxWorkPerCall};
  if (entities().alive(id) && !list_riders(*engine_, *find(id), true, limit, riders))
    riders.clear();
  return riders;
}

}  // namespace sidestep::sim
