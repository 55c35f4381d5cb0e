#include "server/rooms/scene.hpp"

namespace sidestep::server {

static_assert(static_cast<int>(sim::Facing::kNorth) == v1::FACING_NORTH &&
              static_cast<int>(sim::Facing::kEast) == v1::FACING_EAST &&
              static_cast<int>(sim::Facing::kNorthWest) == v1::FACING_NORTH_WEST);

void Scene::name(sim::EntityId entity, std::string name) {
  if (entity) traits_of(entity).name = std::move(name);
}

void Scene::capture(const sim::World& world, std::uint32_t tick) {
  frame_.begin(tick);
  for (const sim::Entity& entity : world.entities()) {
    protocol::Traits& traits = traits_of(entity.id);
    traits.size = entity.spec.size;
    traits.solid = entity.spec.solid;
    traits.jumps = entity.jumps;
    traits.kind = entity.spec.kind;
    frame_.put(entity.id.slot, wire_id(&entity),
               {sim::pixel_of(entity.position), static_cast<v1::Facing>(entity.motion.facing)},
               traits);
  }
  frame_.end();
}

protocol::Traits& Scene::traits_of(sim::EntityId entity) {
  if (entity.slot >= shown_.size()) shown_.resize(entity.slot + 1);
  Shown& shown = shown_[entity.slot];
  if (shown.entity != entity) shown = {entity, {}};
  return shown.traits;
}

}  // namespace sidestep::server
