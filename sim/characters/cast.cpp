#include "sim/characters/cast.hpp"

#include <algorithm>

#include "sim/characters/physics.hpp"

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

Cast::Cast(const Game& game) : game_{&game} {
  for (const EntityKind& kind : game.entity_kinds) {
    const std::optional<Tuning>& tuning = kind.tuning;
    if (tuning && tuning->lag_limit > 0 && (tuning->attack.enabled || tuning->charge.enabled)) {
      trail_length_ = std::max(trail_length_, std::size_t{tuning->lag_limit} + 1);
    }
  }
}

void Cast::add(const Entity& entity) {
  const Tuning* tuning = game_->tuning_of(entity.spec.kind);
  if (!tuning) return;
  if (entity.id.slot >= actors_.size()) actors_.resize(entity.id.slot + 1);
  actors_[entity.id.slot] = {.entity = entity.id, .character = {.health = tuning->health}};
}

void Cast::remove(EntityId id) {
  if (Actor* actor = find(id)) *actor = {};
  std::erase_if(projectiles, [&](const Projectile& flying) { return flying.entity == id; });
}

CastState Cast::save(const EntityTable& entities) const {
  CastState state{.projectiles = projectiles};
  for (const Entity& entity : entities) {
    if (const Actor* actor = find(entity.id)) state.actors.push_back(*actor);
  }
  return state;
}

bool Cast::accepts(const CastState& state, std::span<const Entity> entities) const {
  const auto can_act = [&](const Actor& actor, const Entity& entity) {
    return game_->tuning_of(entity.spec.kind) && is_valid(actor.character) &&
           actor.trail.size() <= trail_length_ && std::ranges::all_of(actor.trail, is_on_some_map);
  };
  const auto can_fly = [](const Projectile& flying, const Entity&) {
    return is_character_speed(flying.speed) && is_character_speed(flying.blow.knockback);
  };
  return belong_in_order(state.actors, entities, can_act) &&
         belong_in_order(state.projectiles, entities, can_fly);
}

void Cast::restore(const CastState& state) {
  actors_.clear();
  for (const Actor& actor : state.actors) {
    if (actor.entity.slot >= actors_.size()) actors_.resize(actor.entity.slot + 1);
    actors_[actor.entity.slot] = actor;
  }
  projectiles = state.projectiles;
  hits.clear();
}

}  // namespace sidestep::sim
