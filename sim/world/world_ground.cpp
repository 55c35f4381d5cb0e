#include "sim/core/aim.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

Contacts sense_from_above(const Engine& engine, const Entity& entity) {
  const LiveTiles& tiles = engine.geometry.tiles(entity.position.level);
  const TileKind& under = tiles.kind(tiles.at(cell_of(centre_of(entity.box()), tiles.map().tile)));
  return {.floor = true, .water = under.water, .grip = under.grip};
}

Travelled travel_flat(World& world, const Entity& entity, const Stride& stride) {
  const EntityId id = entity.id;
  const Position from = entity.position;
  const Offset owed = entity.motion.remainder;
  Travelled result{world.slide(id, {stride.step.x, stride.step.y}, stride.facing).outcome,
                   stride.step};
  if (result.outcome != Outcome::kBlocked) return result;
  const Position& to = world.find(id)->position;
  const auto fell_short = [](Fixed gone, Fixed step, Fixed remainder) {
    return gone.whole() * signum(step.raw) < magnitude((step + remainder).whole());
  };
  if (fell_short(to.x - from.x, stride.step.x, owed.x)) result.left.x = {};
  if (fell_short(to.y - from.y, stride.step.y, owed.y)) result.left.y = {};
  return result;
}

}  // namespace

Contacts World::sense(EntityId id, int /*wall_reach*/) const {
  if (!entities().alive(id)) return {};
  return sense_from_above(*engine_, *find(id));
}

Travelled World::travel(EntityId id, const Stride& stride) {
  if (!entities().alive(id)) return {};
  return travel_flat(*this, *find(id), stride);
}

void World::move_solids() {}

Fixed World::floor_under(const EntitySpec&, const Position&) const { return {}; }

}  // namespace sidestep::sim
