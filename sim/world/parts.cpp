#include "sim/world/parts.hpp"

#include <utility>

#include "sim/sectors/room/sector_geometry.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {

WorldParts::WorldParts(std::shared_ptr<const Game> game, std::uint64_t seed, Behaviours hooks)
    : kernel{std::move(game), seed, *this} {
  set_rules(std::move(hooks));
  if (kernel.game->kind == WorldKind::kSectors) {
    kernel.geometry = std::make_unique<SectorGeometry>(kernel, *kernel.game);
  } else {
    kernel.geometry = std::make_unique<TileGeometry>(kernel, *kernel.game);
  }
}

void WorldParts::spawned(Entity& entity) {
  ready_made.spawned(entity);
  characters.add(entity);
}

void WorldParts::released(EntityId id) {
  walks.release(id);
  ready_made.released(id);
  characters.remove(id);
}

void WorldParts::noticed(Notice notice, const Contact& contact) {
  ready_made.noticed(notice, contact);
}

std::optional<int> WorldParts::health_of(EntityId id) const {
  const Actor* actor = characters.find(id);
  return actor ? std::optional{actor->character.health} : std::nullopt;
}

void WorldParts::kill(EntityId id, EntityId killer) { set_health(characters, id, 0, killer); }

void WorldParts::freeze(EntityId id, Ticks ticks) {
  override_move(characters, id, {.ticks = ticks});
}

// Clients draw a rider where it was on the platform, so that is where a strike must find it.
void WorldParts::carried(EntityId id, Waypoint by) {
  Actor* actor = characters.find(id);
  if (!actor) return;
  for (Position& place : actor->trail) {
    place = {place.x + Fixed::from_pixels(by.x), place.y + Fixed::from_pixels(by.y),
             place.elevation + Fixed::from_pixels(by.up), place.level};
  }
}

}  // namespace sidestep::sim
