#include "sim/world/world_state.hpp"

#include <algorithm>

#include "sim/core/numbers.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

struct Hasher {
  std::uint64_t hash = 0;

  void operator()(std::same_as<std::uint64_t> auto number) { hash = Random{hash ^ number}.next(); }

  void operator()(const std::same_as<Table> auto& table) {
    (*this)(std::uint64_t{table.size()});
    if (!table.empty()) (*this)(table.hash());
  }

  /// As if they were not packed. With no numbers, they are three empty lists and an empty span.
  void operator()(const std::same_as<PackedCharacters> auto& packed) {
    static const std::vector<std::int64_t> none(6);
    for (const std::int64_t number : packed.numbers.empty() ? none : packed.numbers) {
      (*this)(static_cast<std::uint64_t>(number));
    }
  }
};

/// The living and the free must share out the slots between them.
bool ids_are_valid(const WorldState& state) {
  std::vector<bool> taken(state.entities.size() + state.next_ids.size());
  const auto claim = [&](EntityId id) {
    if (!id || id.slot >= taken.size() || taken[id.slot]) return false;
    taken[id.slot] = true;
    return true;
  };
  return std::ranges::all_of(state.entities, claim, &Entity::id) &&
         std::ranges::all_of(state.next_ids, claim);
}

/// Finds the entities of a state whose ids are valid.
class Census {
 public:
  explicit Census(const WorldState& state) : slots_(state.entities.size() + state.next_ids.size()) {
    for (const Entity& entity : state.entities) slots_[entity.id.slot] = &entity;
  }

  [[nodiscard]] const Entity* find(EntityId id) const {
    const Entity* entity = id.slot < slots_.size() ? slots_[id.slot] : nullptr;
    return entity && entity->id == id ? entity : nullptr;
  }

  /// Whether each item belongs to an entity, and they come oldest first.
  template <class Item>
  [[nodiscard]] bool are_in_order(const std::vector<Item>& items, EntityId Item::* owner) const {
    std::uint64_t earliest = 0;
    for (const Item& item : items) {
      const Entity* entity = find(item.*owner);
      if (!entity || entity->born < earliest) return false;
      earliest = entity->born + 1;
    }
    return true;
  }

  /// A cycle would never reach the map.
  [[nodiscard]] bool reaches_the_map(const Entity& entity) const {
    const Entity* around = &entity;
    for (int depth = 0; around && depth <= kMaxContainerDepth; ++depth) {
      if (around->position != entity.position) return false;
      if (!around->container) return true;
      around = find(around->container);
    }
    return false;
  }

 private:
  std::vector<const Entity*> slots_;
};

bool entities_are_valid(const WorldState& state, const Kernel& kernel) {
  const Census census{state};
  const auto is_possible = [&](const Entity& entity) {
    return entity.born < state.spawned && is_valid(entity.motion) &&
           (entity.spec.tile_mover || !kernel.game->tile_movers) &&
           kernel.geometry->can_hold(entity.spec, entity.position, entity.container) &&
           census.reaches_the_map(entity);
  };
  const auto is_habitable = [&](const Home& home) {
    return kernel.geometry->can_hold({.size = {1, 1}}, home.at, {});
  };
  return census.are_in_order(state.entities, &Entity::id) &&
         census.are_in_order(state.tables, &EntityTables::entity) &&
         census.are_in_order(state.walks, &Walk::walker) &&
         census.are_in_order(state.homes, &Home::entity) &&
         std::ranges::all_of(state.entities, is_possible) &&
         std::ranges::all_of(state.walks, [](const Walk& walk) { return is_valid(walk); }) &&
         std::ranges::all_of(state.homes, is_habitable);
}

void save_tables(const Kernel& kernel, WorldState& state) {
  for (const Entity& entity : kernel.entities) {
    const Extras& extras = kernel.extras_of(entity.id);
    if (!extras.data.is_blank() || !extras.properties.is_blank() || !extras.host_data.is_blank()) {
      state.tables.push_back({entity.id, extras.data, extras.properties, extras.host_data});
    }
  }
}

void restore_kernel(Kernel& kernel, const WorldState& state) {
  kernel.entities.restore(state);
  kernel.extras.clear();
  for (const auto& [id, data, properties, host_data] : state.tables) {
    kernel.extras.edit_data(id.slot) = data;
    if (!properties.is_blank()) kernel.extras.edit_properties(id.slot) = properties;
    if (!host_data.empty()) kernel.extras.edit_host_data(id.slot) = host_data;
  }
  kernel.reset_grids();
  for (const Entity& entity : state.entities) kernel.put_down(entity);
  kernel.random = state.random;
  kernel.refusals = state.refusals;
  kernel.ticks = state.ticks;
  kernel.turns = state.turns;
}

}  // namespace

std::uint64_t hash_of(const WorldState& state) {
  NumberWriter<Hasher> writer;
  visit_fields(state, writer);
  return writer.put.hash;
}

WorldState World::save() const {
  const Kernel& kernel = parts_->kernel;
  WorldState state{.random = kernel.random,
                   .refusals = kernel.refusals,
                   .ticks = kernel.ticks,
                   .room_data = parts_->room_data,
                   .host_data = parts_->host_data,
                   .characters = pack(parts_->characters.save()),
                   .turns = kernel.turns};
  kernel.entities.save(state);
  save_tables(kernel, state);
  kernel.geometry->save(state);
  parts_->walks.save(state);
  parts_->ready_made.save(state);
  return state;
}

std::uint64_t World::hash() const { return hash_of(save()); }

bool World::restore(const WorldState& state) {
  Kernel& kernel = parts_->kernel;
  std::optional<CharactersState> characters = unpack(state.characters);
  // The geometry is last, since it is restored if it agrees.
  if (kernel.is_in_notice() || !ids_are_valid(state) || !entities_are_valid(state, kernel) ||
      !characters || !parts_->characters.accepts(*characters, state.entities) ||
      !kernel.geometry->restore(state)) {
    return false;
  }
  restore_kernel(kernel, state);
  parts_->walks.restore(state);
  parts_->ready_made.restore(state);
  parts_->characters.restore(std::move(*characters));
  parts_->room_data = state.room_data;
  parts_->host_data = state.host_data;
  return true;
}

}  // namespace sidestep::sim
