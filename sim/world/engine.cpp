#include "sim/world/engine.hpp"

#include <algorithm>
#include <utility>

#include "sim/characters/cast.hpp"
#include "sim/core/aim.hpp"
#include "sim/sectors/room/sector_geometry.hpp"

namespace sidestep::sim {

Engine::Engine(World& owner, std::shared_ptr<const Game> shared, std::uint64_t seed,
               Behaviours hooks)
    : world{&owner},
      game{std::move(shared)},
      rules{*game, std::move(hooks)},
      tiles{*this, *game},
      sectors{game->kind == WorldKind::kSectors ? std::make_unique<SectorGeometry>(*this, *game)
                                                : nullptr},
      geometry{sectors ? static_cast<Geometry&>(*sectors) : tiles},
      cast{std::make_unique<Cast>(*game)},
      random{seed} {
  reset_grids();
}

Engine::~Engine() = default;

void Engine::put_down(const Entity& entity) {
  if (!entity.container) return grids[entity.position.level].insert(entity.id.slot, entity.box());
  std::vector<EntityId>& contents = extras.of(entity.container.slot).contents;
  const auto born = [&](EntityId id) { return entities.at(id.slot).born; };
  contents.insert(std::ranges::lower_bound(contents, entity.born, {}, born), entity.id);
  ++contained;
}

void Engine::lift(const Entity& entity) {
  if (!entity.container) return grids[entity.position.level].erase(entity.id.slot);
  std::erase(extras.of(entity.container.slot).contents, entity.id);
  --contained;
}

void Engine::relocate(Entity& entity, const Position& to, EntityId container) {
  lift(entity);
  entity.position = to;
  entity.container = container;
  entity.motion.remainder = {};
  entity.motion.rise_remainder = {};
  entity.motion.velocity = {};
  ++entity.jumps;
  put_down(entity);
  carry_contents(entity);
}

Work Engine::carry_contents(const Entity& entity) {
  const Work before = work;
  for (const EntityId id : contents_of(entity)) {
    Entity& inside = entities.at(id.slot);
    inside.position = entity.position;
    ++work;
    carry_contents(inside);
  }
  return work - before;
}

std::span<const EntityId> Engine::contents_of(const Entity& entity) const {
  const Extras* own = extras.find(entity.id.slot);
  return own ? std::span{own->contents} : std::span<const EntityId>{};
}

const Entity& Engine::outermost(const Entity& entity) const {
  return entity.container ? outermost(entities.at(entity.container.slot)) : entity;
}

void Engine::reset_grids() {
  grids.clear();
  for (const Level& level : game->levels) grids.emplace_back(level.map->bounds());
  contained = 0;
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
  work_of_despawns = 0;
  return true;
}

}  // namespace sidestep::sim
