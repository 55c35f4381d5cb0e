#include "sim/world/engine.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::sim {
namespace {

void call(Behaviour& behaviour, Notice notice, World& world, const Contact& contact) {
  switch (notice) {
    case Notice::kExited:
      return behaviour.exited(world, contact);
    case Notice::kUncrossed:
      return behaviour.uncrossed(world, contact);
    case Notice::kEntered:
      return behaviour.entered(world, contact);
    case Notice::kCrossed:
      return behaviour.crossed(world, contact);
    case Notice::kBumped:
      return behaviour.bumped(world, contact);
  }
}

}  // namespace

Engine::Engine(World& owner, std::shared_ptr<const TileMap> map, std::uint64_t seed,
               Behaviours hooks)
    : world{&owner},
      behaviours{std::move(hooks)},
      grid{map->bounds()},
      geometry{*this, std::move(map)},
      random{seed} {}

void Engine::record(const Entity& entity, const Thing& thing, Ledger::Overlap change) {
  if (const auto* tile = std::get_if<Tile>(&thing)) {
    ledger.record(entity, *tile, change);
  } else {
    ledger.record(entity, entities.at(std::get_if<EntityId>(&thing)->slot), change);
  }
}

void Engine::give_notices(EntityId id) {
  // A notice may despawn the entity, which settles it for good.
  while (const Entity* entity = entities.find(id)) {
    const std::optional<Ledger::Difference> difference = ledger.take_first(*entity);
    if (!difference) return;
    notify(difference->notice, {id, difference->thing});
  }
}

void Engine::notify(Notice notice, const Contact& contact) {
  const auto* tile = std::get_if<Tile>(&contact.thing);
  const auto* other = std::get_if<EntityId>(&contact.thing);
  Behaviour* behaviour = tile ? of_tile(tile->kind) : of_entity(entities.at(other->slot).spec.kind);
  if (notice_depth++ == 0) changes_ = 0;
  if (behaviour) call(*behaviour, notice, *world, contact);
  if (tile) geometry.run_trigger(notice, contact.mover, *tile);
  --notice_depth;
}

bool Engine::admit_change() {
  if (notice_depth > 0) {
    if (notice_depth >= kMaxChangeDepth || changes_ >= kMaxChangesPerNotice) {
      ++refusals.changes;
      return false;
    }
    ++changes_;
  }
  ++revision;
  return true;
}

bool is_valid(const EntitySpec& spec) {
  const auto is_negative = [](EdgeLips lips) { return lips.low < 0 || lips.high < 0; };
  return spec.size.width > 0 && spec.size.height > 0 && spec.bias <= Bias::kLastAxis &&
         spec.slope_limit <= kMaxSlopeLimit && std::ranges::none_of(spec.lips.edges, is_negative);
}

bool is_valid(const Motion& motion) {
  return motion.remainder.x.whole() == 0 && motion.remainder.y.whole() == 0 &&
         motion.last_axis <= Axis::kVertical && motion.facing <= Facing::kNorthWest;
}

}  // namespace sidestep::sim
