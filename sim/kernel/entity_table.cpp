#include "sim/kernel/entity_table.hpp"

#include "sim/kernel/state.hpp"

namespace sidestep::sim {

EntityId EntityTable::add(const EntitySpec& spec, const Position& position) {
  EntityId id{static_cast<std::uint32_t>(slots_.size()), 1};
  if (next_ids_.empty()) {
    slots_.emplace_back();
  } else {
    id = next_ids_.back();
    next_ids_.pop_back();
  }
  slots_[id.slot] = {Life::kAlive,
                     {.id = id, .born = spawned_, .position = position, .spec = spec}};
  living_.push_back({spawned_++, id.slot});
  return id;
}

void EntityTable::retire(EntityId id) {
  slots_[id.slot].life = Life::kRetired;
  living_.erase(living_.begin() + static_cast<std::ptrdiff_t>(count_born_before(at(id.slot).born)));
}

void EntityTable::release(EntityId id) {
  slots_[id.slot].life = Life::kFree;
  next_ids_.push_back({id.slot, id.generation == UINT32_MAX ? 1 : id.generation + 1});
}

void EntityTable::save(WorldState& state) const {
  state.entities.reserve(size());
  for (const Entity& entity : *this) state.entities.push_back(entity);
  state.next_ids = next_ids_;
  state.spawned = spawned_;
}

void EntityTable::restore(const WorldState& state) {
  slots_.assign(state.entities.size() + state.next_ids.size(), Slot{});
  living_.clear();
  for (const Entity& entity : state.entities) {
    slots_[entity.id.slot] = {Life::kAlive, entity};
    living_.push_back({entity.born, entity.id.slot});
  }
  next_ids_ = state.next_ids;
  spawned_ = state.spawned;
}

std::size_t EntityTable::count_born_before(std::uint64_t born) const {
  return std::ranges::lower_bound(living_, born, {}, &Living::born) - living_.begin();
}

}  // namespace sidestep::sim
