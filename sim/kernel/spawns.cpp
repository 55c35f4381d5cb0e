#include "sim/kernel/spawns.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "sim/kernel/change.hpp"

namespace sidestep::sim {
namespace {

/// Deeper than moves and changes alone can nest, so an outer despawn is there to finish the job.
constexpr int kMaxDespawnDepth = 2 * (kMaxChangeDepth + kMaxMoveDepth);

/// Adds an entity, with what its kind starts with. The caller must settle it.
EntityId add_entity(Kernel& kernel, EntitySpec spec, const Position& at) {
  spec.tile_mover |= kernel.game->tile_movers;
  const std::optional<Position> place = kernel.geometry->spawn_place(spec, at);
  if (!place || !Change{kernel}.admit()) return {};
  const EntityId id = kernel.entities.add(spec, *place);
  if (spec.kind < kernel.game->entity_kinds.size()) {
    const EntityKind& kind = kernel.game->entity_kinds[spec.kind];
    if (!kind.data.empty()) kernel.extras.edit_data(id.slot) = kind.data;
    if (!kind.properties.empty()) kernel.extras.edit_properties(id.slot) = kind.properties;
  }
  Entity& entity = kernel.at(id);
  kernel.features.spawned(entity);
  kernel.put_down(entity);
  kernel.geometry->record_overlaps(entity, Ledger::Overlap::kBegan);
  return id;
}

void rehouse(Kernel& kernel, Entity& entity, const Position& to, EntityId container) {
  kernel.chain.cancel(entity.id);
  kernel.relocate_and_record(entity, to, container);
}

/// `ids` are oldest first.
void spill_into(Kernel& kernel, std::span<const EntityId> ids, const Entity& container) {
  // One merge, since each that is put in the middle of a long list would move half of it.
  std::vector<EntityId>& contents = kernel.extras.of(container.id.slot).contents;
  const std::vector<EntityId> earlier = std::exchange(contents, {});
  for (const EntityId id : ids) rehouse(kernel, kernel.at(id), container.position, container.id);
  contents.resize(earlier.size() + ids.size());
  const auto born = [&](EntityId id) { return kernel.at(id).born; };
  std::ranges::merge(earlier, ids, contents.begin(), {}, born, born);
  kernel.work += kWorkOfSorting * contents.size();
}

/// Each meets all that came before it, so past the limit the rest go into the last. A player is
/// neither shut in nor made to carry them.
void spill_on_map(Kernel& kernel, std::span<const EntityId> ids, const Position& place) {
  Work cost = 0;
  const Entity* last = nullptr;
  std::vector<EntityId> rest;
  for (const EntityId id : ids) {
    Entity& entity = kernel.at(id);
    const bool player = entity.spec.kind == kPlayerKind;
    if (last && cost > kMaxWorkPerCall && !player) {
      rest.push_back(id);
      continue;
    }
    rehouse(kernel, entity, kernel.geometry->nearest_place(entity.spec, place), {});
    cost += kernel.work_of_overlaps(entity);
    if (!player) last = &entity;
  }
  if (last && !rest.empty()) spill_into(kernel, rest, *last);
}

/// Leaves what a despawned container held in its place. It keeps the list, to settle them by.
void spill_contents(Kernel& kernel, const Entity& container) {
  if (kernel.contents_of(container).empty()) return;
  // The list is put aside, or it would be searched as each is lifted.
  std::vector<EntityId>& contents = kernel.extras.of(container.id.slot).contents;
  std::vector<EntityId> spilled = std::exchange(contents, {});
  if (container.container) {
    spill_into(kernel, spilled, kernel.at(container.container));
  } else {
    spill_on_map(kernel, spilled, container.position);
  }
  contents = std::move(spilled);
}

void finish_despawn(Kernel& kernel, EntityId id) {
  for (const EntityId spilled : kernel.contents_of(kernel.at(id))) kernel.settle(spilled);
  kernel.settle(id);
  // Something that was despawned in it may have yet to exit.
  while (const auto slot = kernel.ledger.find_unsettled_with(Container{id})) {
    kernel.settle(kernel.entities.at(*slot).id);
  }
  kernel.features.released(id);
  kernel.extras.erase(id.slot);
  kernel.entities.release(id);
}

bool has_same_body(const EntitySpec& a, const EntitySpec& b) {
  return a.size == b.size && a.bound_offset == b.bound_offset && a.boxes == b.boxes &&
         a.tile_mover == b.tile_mover && a.depth == b.depth;
}

}  // namespace

EntityId spawn(Kernel& kernel, const EntitySpec& spec, const Position& at) {
  const EntityId id = add_entity(kernel, spec, at);
  if (id) kernel.settle(id);
  return id;
}

EntityId spawn(Kernel& kernel, const Placement& placement) {
  if (placement.kind >= kernel.game->entity_kinds.size() || placement.facing > Facing::kNorthWest) {
    return {};
  }
  const EntityId id = add_entity(kernel, kernel.game->spec_of(placement), placement.at);
  if (!id) return id;
  kernel.at(id).motion.facing = placement.facing;
  for (const auto& [key, value] : placement.data) {
    kernel.extras.edit_data(id.slot).set(view_of(key), value);
  }
  for (const auto& [key, value] : placement.properties) {
    kernel.extras.edit_properties(id.slot).set(view_of(key), value);
  }
  kernel.settle(id);
  return id;
}

bool Kernel::despawn(EntityId id) {
  if (!entities.alive(id)) return false;
  const Change change{*this, id, true};
  if (!change.entity()) return true;

  change.commit();
  const Work before = work;
  const Entity& entity = at(id);
  chain.cancel(id);
  entities.retire(id);
  lift(entity);
  geometry->record_overlaps(entity, Ledger::Overlap::kEnded);
  spill_contents(*this, entity);
  work_of_despawns += work - before;

  // A fuse of entities, each despawning the next, would otherwise overflow the stack.
  late_despawns_.push_back(id);
  while (notice_depth_ < kMaxDespawnDepth && !late_despawns_.empty()) {
    const EntityId leaving = late_despawns_.front();
    late_despawns_.erase(late_despawns_.begin());
    finish_despawn(*this, leaving);
  }
  return true;
}

bool despawn(Kernel& kernel, EntityId id) {
  kernel.work_of_despawns = 0;
  return kernel.despawn(id);
}

bool set_spec(Kernel& kernel, EntityId id, const EntitySpec& spec) {
  EntitySpec wanted = spec;
  wanted.tile_mover |= kernel.game->tile_movers;
  if (!kernel.entities.alive(id)) return false;
  const Change change =
      has_same_body(kernel.at(id).spec, wanted) ? Change{kernel} : Change{kernel, id};
  if (!kernel.entities.alive(id)) return false;

  Entity& entity = kernel.at(id);
  if (wanted.kind != entity.spec.kind) return false;
  if (!kernel.geometry->can_hold(wanted, entity.position, entity.container)) return false;
  if (has_same_body(entity.spec, wanted)) {
    change.commit();
    entity.spec = std::move(wanted);
    return true;
  }

  if (!change.admit()) return false;
  kernel.chain.cancel(id);
  kernel.geometry->record_overlaps(entity, Ledger::Overlap::kEnded);
  kernel.lift(entity);
  entity.spec = std::move(wanted);
  kernel.put_down(entity);
  kernel.geometry->record_overlaps(entity, Ledger::Overlap::kBegan);
  kernel.settle(id);
  return true;
}

}  // namespace sidestep::sim
