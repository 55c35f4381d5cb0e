#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "sim/characters/cast.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

/// Deeper than moves and changes alone can nest, so an outer despawn is there to finish the job.
constexpr int kMaxDespawnDepth = 2 * (kMaxChangeDepth + kMaxMoveDepth);

/// Adds an entity, with what its kind starts with. The caller must settle it.
EntityId add_entity(Engine& engine, EntitySpec spec, const Position& at) {
  spec.tile_mover |= engine.game->tile_movers;
  const std::optional<Position> place = engine.geometry.spawn_place(spec, at);
  if (!place || !engine.admit_change()) return {};
  const EntityId id = engine.entities.add(spec, *place);
  if (spec.kind < engine.game->entity_kinds.size()) {
    const EntityKind& kind = engine.game->entity_kinds[spec.kind];
    if (!kind.data.empty()) engine.extras.edit_data(id.slot) = kind.data;
    if (!kind.properties.empty()) engine.extras.edit_properties(id.slot) = kind.properties;
    if (kind.ready_made.wander) engine.extras.of(id.slot).home = *place;
    if (kind.ready_made.platform) {
      engine.entities.at(id.slot).motion.path_start = static_cast<std::uint32_t>(engine.ticks);
    }
  }
  const Entity& entity = engine.entities.at(id.slot);
  engine.cast->add(entity);
  engine.put_down(entity);
  engine.geometry.record_overlaps(entity, Ledger::Overlap::kBegan);
  return id;
}

void rehouse(Engine& engine, Entity& entity, const Position& to, EntityId container) {
  engine.chain.cancel(entity.id);
  engine.geometry.record_overlaps(entity, Ledger::Overlap::kEnded);
  engine.relocate(entity, to, container);
  engine.geometry.record_overlaps(entity, Ledger::Overlap::kBegan);
}

/// `ids` are oldest first.
void spill_into(Engine& engine, std::span<const EntityId> ids, const Entity& container) {
  // One merge, since each that is put in the middle of a long list would move half of it.
  std::vector<EntityId>& contents = engine.extras.of(container.id.slot).contents;
  const std::vector<EntityId> earlier = std::exchange(contents, {});
  for (const EntityId id : ids) {
    rehouse(engine, engine.entities.at(id.slot), container.position, container.id);
  }
  contents.resize(earlier.size() + ids.size());
  const auto born = [&](EntityId id) { return engine.entities.at(id.slot).born; };
  std::ranges::merge(earlier, ids, contents.begin(), {}, born, born);
  engine.work += kWorkOfSorting * contents.size();
}

/// Each meets all that came before it, so past the limit the rest go into the last. A player is
/// neither shut in nor made to carry them.
void spill_on_map(Engine& engine, std::span<const EntityId> ids, const Position& place) {
  Work cost = 0;
  const Entity* last = nullptr;
  std::vector<EntityId> rest;
  for (const EntityId id : ids) {
    Entity& entity = engine.entities.at(id.slot);
    const bool player = entity.spec.kind == kPlayerKind;
    if (last && cost > kMaxWorkPerCall && !player) {
      rest.push_back(id);
      continue;
    }
    rehouse(engine, entity, engine.tiles.nearest_place(entity.spec, place), {});
    cost += engine.work_of_overlaps(entity);
    if (!player) last = &entity;
  }
  if (last && !rest.empty()) spill_into(engine, rest, *last);
}

/// Leaves what a despawned container held in its place. It keeps the list, to settle them by.
void spill_contents(Engine& engine, const Entity& container) {
  if (engine.contents_of(container).empty()) return;
  // The list is put aside, or it would be searched as each is lifted.
  std::vector<EntityId>& contents = engine.extras.of(container.id.slot).contents;
  std::vector<EntityId> spilled = std::exchange(contents, {});
  if (container.container) {
    spill_into(engine, spilled, engine.entities.at(container.container.slot));
  } else {
    spill_on_map(engine, spilled, container.position);
  }
  contents = std::move(spilled);
}

void finish_despawn(Engine& engine, EntityId id) {
  for (const EntityId spilled : engine.contents_of(engine.entities.at(id.slot))) {
    engine.settle(spilled);
  }
  engine.settle(id);
  // Something that was despawned in it may have yet to exit.
  while (const auto slot = engine.ledger.find_unsettled_with(Container{id})) {
    engine.settle(engine.entities.at(*slot).id);
  }
  engine.cast->remove(id);
  engine.extras.erase(id.slot);
  engine.entities.release(id);
}

bool has_same_body(const EntitySpec& a, const EntitySpec& b) {
  return a.size == b.size && a.bound_offset == b.bound_offset && a.boxes == b.boxes &&
         a.tile_mover == b.tile_mover && a.depth == b.depth;
}

}  // namespace

void World::populate() {
  for (const Placement& placement : game().placements) spawn(placement);
}

EntityId World::spawn(const EntitySpec& spec, const Position& at) {
  const EntityId id = add_entity(*engine_, spec, at);
  if (id) engine_->settle(id);
  return id;
}

EntityId World::spawn(const Placement& placement) {
  if (placement.kind >= game().entity_kinds.size() || placement.facing > Facing::kNorthWest) {
    return {};
  }
  const EntityId id = add_entity(*engine_, game().spec_of(placement), placement.at);
  if (!id) return id;
  engine_->entities.at(id.slot).motion.facing = placement.facing;
  for (const auto& [key, value] : placement.data) edit_data(id)->set(view_of(key), value);
  for (const auto& [key, value] : placement.properties) {
    edit_properties(id)->set(view_of(key), value);
  }
  engine_->settle(id);
  return id;
}

bool Engine::despawn(EntityId id) {
  if (!entities.alive(id)) return false;
  before_despawning(id);
  if (!entities.alive(id)) return true;

  ++revision;
  const Work before = work;
  const Entity& entity = entities.at(id.slot);
  chain.cancel(id);
  entities.retire(id);
  lift(entity);
  geometry.record_overlaps(entity, Ledger::Overlap::kEnded);
  spill_contents(*this, entity);
  work_of_despawns += work - before;

  // A fuse of entities, each despawning the next, would otherwise overflow the stack.
  late_despawns.push_back(id);
  while (notice_depth < kMaxDespawnDepth && !late_despawns.empty()) {
    const EntityId leaving = late_despawns.front();
    late_despawns.erase(late_despawns.begin());
    finish_despawn(*this, leaving);
  }
  return true;
}

bool World::despawn(EntityId id) {
  engine_->work_of_despawns = 0;
  return engine_->despawn(id);
}

const EntityTable& World::entities() const { return engine_->entities; }

std::vector<EntityId> World::entities_in(const Box& box, LevelId level) const {
  // Beyond any entity, and leaves the grid room for its sums.
  constexpr int kReach = 2 * kMaxPixel + (1 << 26);
  const Point low = clamped({box.left, box.top}, kReach);
  const Point high = clamped({box.right, box.bottom}, kReach);
  std::vector<EntityId> found;
  if (level >= engine_->grids.size() || low.x >= high.x || low.y >= high.y) return found;
  engine_->for_each_near({low.x, low.y, high.x, high.y}, level,
                         [&](const Entity& entity, const Box&) {
                           if (covers(entity, box, level)) found.push_back(entity.id);
                         });
  engine_->work += kWorkOfSorting * found.size();
  std::ranges::sort(found, {}, [&](EntityId id) { return entities().at(id.slot).born; });
  return found;
}

std::span<const EntityId> World::contents(EntityId container) const {
  if (!entities().alive(container)) return {};
  return engine_->contents_of(*find(container));
}

bool World::set_motion(EntityId id, const Motion& motion) {
  if (!entities().alive(id) || !is_valid(motion)) return false;
  engine_->entities.at(id.slot).motion = motion;
  return true;
}

bool World::set_spec(EntityId id, const EntitySpec& spec) {
  Engine& engine = *engine_;
  EntitySpec wanted = spec;
  wanted.tile_mover |= game().tile_movers;
  if (engine.entities.alive(id) && !has_same_body(find(id)->spec, wanted)) engine.before_moving(id);
  if (!engine.entities.alive(id)) return false;

  Entity& entity = engine.entities.at(id.slot);
  if (wanted.kind != entity.spec.kind) return false;
  if (!engine.geometry.can_hold(wanted, entity.position, entity.container)) return false;
  if (has_same_body(entity.spec, wanted)) {
    ++engine.revision;
    entity.spec = std::move(wanted);
    return true;
  }

  if (!engine.admit_change()) return false;
  engine.chain.cancel(id);
  engine.geometry.record_overlaps(entity, Ledger::Overlap::kEnded);
  engine.lift(entity);
  entity.spec = std::move(wanted);
  engine.put_down(entity);
  engine.geometry.record_overlaps(entity, Ledger::Overlap::kBegan);
  engine.settle(id);
  return true;
}

}  // namespace sidestep::sim
