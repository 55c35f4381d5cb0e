#include "sim/characters/characters.hpp"

#include <algorithm>
#include <utility>

#include "sim/characters/physics.hpp"
#include "sim/core/numbers.hpp"
#include "sim/core/packed_table.hpp"

namespace sidestep::sim {
namespace {

/// Whether each item belongs to an entity, in the same order, and `fits(item, entity)`.
template <class Item, class Fits>
bool belong_in_order(const std::vector<Item>& items, std::span<const Entity> entities, Fits fits) {
  auto next = entities.begin();
  for (const Item& item : items) {
    next = std::ranges::find(next, entities.end(), item.entity, &Entity::id);
    if (next == entities.end() || !fits(item, *next)) return false;
    ++next;
  }
  return true;
}

bool is_character_speed(Fixed speed) { return speed >= Fixed{} && speed <= kMaxCharacterSpeed; }

bool is_on_some_map(const Position& place) {
  constexpr Fixed kFurthest = Fixed::from_pixels(std::int64_t{kMaxPixel} * 2);
  const auto is_near = [&](Fixed part) { return -kFurthest <= part && part <= kFurthest; };
  return is_near(place.x) && is_near(place.y) && is_near(place.elevation);
}

}  // namespace

bool is_valid(const Character& character) {
  const std::optional<MoveOverride>& with = character.move_override;
  const int most = character.max_health != 0 ? character.max_health : kMaxHealth;
  return character.health >= 0 && character.health <= most && most <= kMaxHealth &&
         within_limits(character.velocity) == character.velocity &&
         (!with || within_limits(with->velocity) == with->velocity) &&
         stage_of(character.action) <= AbilityStage::kRecovery &&
         group_of(character.action) <= ActionGroup::kStunned &&
         std::ranges::all_of(character.memories, [](const StateMemory& memory) {
           return memory.table.size() <= kMaxStateBytes && unpack_table(memory.table);
         });
}

Characters::Characters(Kernel& own_kernel, Walks& own_walks)
    : kernel{own_kernel}, walks{own_walks} {
  for (const EntityKind& kind : kernel.game->entity_kinds) {
    const std::optional<Tuning>& tuning = kind.tuning;
    if (!tuning || tuning->lag_limit == 0) continue;
    longest_trail_ = std::max(longest_trail_, std::size_t{tuning->lag_limit} + 1);
    any_swings_ |= tuning->attack.enabled || tuning->charge.enabled;
    any_shoots_ |= tuning->shoot.enabled;
  }
}

void Characters::add(const Entity& entity) {
  const Tuning* tuning = kernel.game->tuning_of(entity.spec.kind);
  if (!tuning) return;
  if (entity.id.slot >= actors_.size()) actors_.resize(entity.id.slot + 1);
  actors_[entity.id.slot] = {.entity = entity.id, .character = {.health = tuning->health}};
}

void Characters::remove(EntityId id) {
  if (Actor* actor = find(id)) *actor = {};
  if (id.slot < prop_trails.size()) prop_trails[id.slot] = {};
  std::erase_if(projectiles, [&](const Projectile& flying) { return flying.entity == id; });
}

CharactersState Characters::save() const {
  CharactersState state{.projectiles = projectiles, .trail_span = trail_span};
  for (const Entity& entity : kernel.entities) {
    if (const Actor* actor = find(entity.id)) state.actors.push_back(*actor);
    if (entity.id.slot < prop_trails.size() && prop_trails[entity.id.slot].entity) {
      state.prop_trails.push_back(prop_trails[entity.id.slot]);
    }
  }
  return state;
}

bool Characters::accepts(const CharactersState& state, std::span<const Entity> entities) const {
  const auto is_trail = [&](const std::vector<Position>& places) {
    return places.size() <= longest_trail_ && std::ranges::all_of(places, is_on_some_map);
  };
  const auto can_trail = [&](const PropTrail& trail, const Entity&) {
    return !trail.places.empty() && is_trail(trail.places) && trail.length <= longest_trail_;
  };
  const auto can_act = [&](const Actor& actor, const Entity& entity) {
    return kernel.game->tuning_of(entity.spec.kind) && is_valid(actor.character) &&
           is_trail(actor.trail);
  };
  const auto can_fly = [&](const Projectile& flying, const Entity&) {
    return is_character_speed(flying.speed) && is_character_speed(flying.blow.knockback) &&
           flying.lag <= longest_trail_;
  };
  return belong_in_order(state.actors, entities, can_act) &&
         belong_in_order(state.projectiles, entities, can_fly) &&
         belong_in_order(state.prop_trails, entities, can_trail) &&
         state.trail_span.length <= longest_trail_;
}

void Characters::restore(CharactersState state) {
  actors_.clear();
  for (Actor& actor : state.actors) {
    if (actor.entity.slot >= actors_.size()) actors_.resize(actor.entity.slot + 1);
    actors_[actor.entity.slot] = std::move(actor);
  }
  prop_trails.clear();
  for (PropTrail& trail : state.prop_trails) {
    if (trail.entity.slot >= prop_trails.size()) prop_trails.resize(trail.entity.slot + 1);
    prop_trails[trail.entity.slot] = std::move(trail);
  }
  trail_span = state.trail_span;
  projectiles = std::move(state.projectiles);
  hits.clear();
  spawns.clear();
}

void Characters::note_spawn(EntityId player, const Entity& entity) {
  if (spawns.size() >= kMostReported) return;
  // What its notices spawned has been noted first.
  spawns.insert(std::ranges::upper_bound(spawns, entity.born, {}, &PlayerSpawn::born),
                {player, entity.id, entity.born, entity.spec.kind});
}

PackedCharacters pack(const CharactersState& state) {
  PackedCharacters packed;
  if (state == CharactersState{}) return packed;
  const auto put = [&](std::same_as<std::uint64_t> auto number) {
    packed.numbers.push_back(static_cast<std::int64_t>(number));
  };
  visit_fields(state, NumberWriter<decltype(put)>{put});
  return packed;
}

std::optional<CharactersState> unpack(const PackedCharacters& packed) {
  CharactersState state;
  if (packed.numbers.empty()) return state;
  NumberReader reader{packed.numbers};
  visit_fields(state, reader);
  if (reader.failed || !reader.left.empty()) return std::nullopt;
  return state;
}

}  // namespace sidestep::sim
