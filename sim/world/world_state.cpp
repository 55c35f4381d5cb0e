#include "sim/world/world_state.hpp"

#include <algorithm>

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

  void operator()(const char* name, const Table::Entry& entry) {
    const Value& value = entry.value;
    (*this)(name, entry.key);
    (*this)(name, value.type());
    if (value.boolean()) (*this)(name, *value.boolean());
    if (value.integer()) (*this)(name, *value.integer());
    if (value.real()) (*this)(name, value.real()->bits);
    if (value.string()) (*this)(name, *value.string());
    if (value.table()) (*this)(name, *value.table());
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

bool entities_are_valid(const WorldState& state, const TileGeometry& geometry) {
  std::uint64_t earliest = 0;
  for (const Entity& entity : state.entities) {
    if (entity.born < earliest || entity.born >= state.spawned) return false;
    if (!is_valid(entity.spec) || !is_valid(entity.motion)) return false;
    if (!geometry.can_hold(entity.spec.size, entity.position)) return false;
    earliest = entity.born + 1;
  }
  return true;
}

}  // namespace

std::uint64_t hash_of(const WorldState& state) {
  Hasher hasher;
  visit_fields(state, hasher);
  return hasher.hash;
}

WorldState World::save() const {
  WorldState state{.random = engine_->random, .refusals = engine_->refusals};
  engine_->entities.save(state);
  engine_->geometry.save(state);
  return state;
}

std::uint64_t World::hash() const { return hash_of(save()); }

bool World::restore(const WorldState& state) {
  Engine& engine = *engine_;
  if (engine.notice_depth > 0 || !ids_are_valid(state)) return false;
  if (!entities_are_valid(state, engine.geometry) || !engine.geometry.restore(state)) return false;
  engine.entities.restore(state);
  engine.grid = EntityGrid{map().bounds()};
  for (const Entity& entity : state.entities) engine.grid.insert(entity.id.slot, entity.box());
  engine.random = state.random;
  engine.refusals = state.refusals;
  return true;
}

}  // namespace sidestep::sim
