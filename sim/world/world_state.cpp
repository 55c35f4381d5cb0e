#include "sim/world/world_state.hpp"

#include <algorithm>

#include "sim/characters/cast.hpp"
#include "sim/walks/walks.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

struct Hasher {
  std::uint64_t hash = 0;

  template <class Field>
  void operator()(const char* name, const Field& field) {
    if constexpr (std::is_integral_v<Field> || std::is_enum_v<Field>) {
      hash = Random{hash ^ static_cast<std::uint64_t>(field)}.next();
    } else if constexpr (requires { field.size(); }) {
      (*this)(name, field.size());
      for (const auto& element : field) (*this)(name, element);
    } else if constexpr (requires { field.has_value(); }) {
      (*this)(name, field.has_value());
      if (field) (*this)(name, *field);
    } else if constexpr (std::is_empty_v<Field>) {
      return;
    } else if constexpr (requires { field.index(); }) {
      (*this)(name, field.index());
      std::visit([&](const auto& held) { (*this)(name, held); }, field);
    } else {
      visit_fields(field, *this);
    }
  }

  /// Whether a char is signed depends on the machine.
  void operator()(const char* name, char letter) {
    (*this)(name, static_cast<std::uint8_t>(letter));
  }

  void operator()(const char* name, const Table& table) {
    (*this)(name, table.size());
    if (!table.empty()) (*this)(name, table.hash());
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

bool entities_are_valid(const WorldState& state, const Engine& engine) {
  const Census census{state};
  const auto is_possible = [&](const Entity& entity) {
    return entity.born < state.spawned && is_valid(entity.motion) &&
           (entity.spec.tile_mover || !engine.game->tile_movers) &&
           engine.geometry.can_hold(entity.spec, entity.position, entity.container) &&
           census.reaches_the_map(entity);
  };
  const auto is_habitable = [&](const Home& home) {
    return engine.geometry.can_hold({.size = {1, 1}}, home.at, {});
  };
  return census.are_in_order(state.entities, &Entity::id) &&
         census.are_in_order(state.tables, &EntityTables::entity) &&
         census.are_in_order(state.walks, &Walk::walker) &&
         census.are_in_order(state.homes, &Home::entity) &&
         std::ranges::all_of(state.entities, is_possible) &&
         std::ranges::all_of(state.walks, [](const Walk& walk) { return is_valid(walk); }) &&
         std::ranges::all_of(state.homes, is_habitable);
}

void save_extras(const Engine& engine, WorldState& state) {
  for (const Entity& entity : engine.entities) {
    const Extras* extras = engine.extras.find(entity.id.slot);
    if (!extras) continue;
    if (!extras->data.empty() || !extras->properties.empty()) {
      state.tables.push_back({entity.id, extras->data, extras->properties});
    }
    if (extras->walk) state.walks.push_back(*extras->walk);
    if (extras->home) state.homes.push_back({entity.id, *extras->home});
  }
}

void restore_extras(Engine& engine, const WorldState& state) {
  engine.extras.clear();
  for (const auto& [id, data, properties] : state.tables) {
    engine.extras.edit_data(id.slot) = data;
    if (!properties.empty()) engine.extras.edit_properties(id.slot) = properties;
  }
  for (const Walk& walk : state.walks) engine.extras.of(walk.walker.slot).walk = walk;
  for (const Home& home : state.homes) engine.extras.of(home.entity.slot).home = home.at;
  engine.any_walks = !state.walks.empty();
}

}  // namespace

std::uint64_t hash_of(const WorldState& state) {
  Hasher hasher;
  visit_fields(state, hasher);
  return hasher.hash;
}

WorldState World::save() const {
  const Engine& engine = *engine_;
  WorldState state{.random = engine.random,
                   .refusals = engine.refusals,
                   .ticks = engine.ticks,
                   .room_data = engine.room_data,
                   .host_data = engine.host_data,
                   .next_pathfinder = engine.next_pathfinder,
                   .turns = engine.turns};
  engine.entities.save(state);
  engine.geometry.save(state);
  save_extras(engine, state);
  state.cast = engine.cast->save(engine.entities);
  return state;
}

std::uint64_t World::hash() const { return hash_of(save()); }

bool World::restore(const WorldState& state) {
  Engine& engine = *engine_;
  if (engine.notice_depth > 0 || !ids_are_valid(state)) return false;
  if (!engine.sectors && !(state.sectors.empty() && state.spent_lines.empty())) return false;
  if (!entities_are_valid(state, engine) || !engine.cast->accepts(state.cast, state.entities) ||
      !engine.geometry.restore(state)) {
    return false;
  }
  engine.entities.restore(state);
  engine.cast->restore(state.cast);
  restore_extras(engine, state);
  engine.reset_grids();
  for (const Entity& entity : state.entities) engine.put_down(entity);
  engine.random = state.random;
  engine.refusals = state.refusals;
  engine.ticks = state.ticks;
  engine.room_data = state.room_data;
  engine.host_data = state.host_data;
  engine.next_pathfinder = state.next_pathfinder;
  engine.turns = state.turns;
  return true;
}

}  // namespace sidestep::sim
