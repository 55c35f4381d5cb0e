#include "sim/characters/characters.hpp"

#include <algorithm>
#include <utility>

#include "sim/characters/physics.hpp"
#include "sim/core/numbers.hpp"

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
  return character.health >= 0 && character.health <= kMaxHealth &&
         within_limits(character.velocity) == character.velocity &&
         (!with || within_limits(with->velocity) == with->velocity) &&
         stage_of(character.action) <= AbilityStage::kRecovery;
}

Characters::Characters(Kernel& own_kernel, Walks& own_walks)
    : kernel{own_kernel}, walks{own_walks} {
  for (const EntityKind& kind : kernel.game->entity_kinds) {
    const std::optional<Tuning>& tuning = kind.tuning;
    if (tuning && tuning->lag_limit > 0 && (tuning->attack.enabled || tuning->charge.enabled)) {
      trail_length_ = std::max(trail_length_, std::size_t{tuning->lag_limit} + 1);
    }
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
  std::erase_if(projectiles, [&](const Projectile& flying) { return flying.entity == id; });
}

CharactersState Characters::save() const {
  CharactersState state{.projectiles = projectiles};
  for (const Entity& entity : kernel.entities) {
    if (const Actor* actor = find(entity.id)) state.actors.push_back(*actor);
  }
  return state;
}

bool Characters::accepts(const CharactersState& state, std::span<const Entity> entities) const {
  const auto can_act = [&](const Actor& actor, const Entity& entity) {
    return kernel.game->tuning_of(entity.spec.kind) && is_valid(actor.character) &&
           actor.trail.size() <= trail_length_ && std::ranges::all_of(actor.trail, is_on_some_map);
  };
  const auto can_fly = [](const Projectile& flying, const Entity&) {
    return is_character_speed(flying.speed) && is_character_speed(flying.blow.knockback);
  };
  return belong_in_order(state.actors, entities, can_act) &&
         belong_in_order(state.projectiles, entities, can_fly);
}

void Characters::restore(CharactersState state) {
  actors_.clear();
  for (Actor& actor : state.actors) {
    if (actor.entity.slot >= actors_.size()) actors_.resize(actor.entity.slot + 1);
    actors_[actor.entity.slot] = std::move(actor);
  }
  projectiles = std::move(state.projectiles);
  hits.clear();
}

PackedCharacters pack(const CharactersState& state) {
  PackedCharacters packed;
  if (state.actors.empty() && state.projectiles.empty()) return packed;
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
