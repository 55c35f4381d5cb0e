#include "sim/tiles/conveyors.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {

Conveyors::Conveyors(Engine& engine, const Game& game) : engine_{engine} {
  for (const Level& level : game.levels) {
    for (const TileKind& kind : level.map->kinds) {
      any_ |= std::holds_alternative<Conveyor>(kind.behaviour);
    }
  }
}

void Conveyors::run() {
  if (!any_) return;
  riders_.clear();
  for (const Entity& entity : engine_.entities) {
    find_belts(entity);
    if (belts_.empty()) {
      engine_.entities.at(entity.id.slot).motion.belt_ticks = 0;
      continue;
    }
    const Heading heading = belts_[0].conveyor.heading;
    const Span span = span_of(entity.box(), axis_of(heading));
    riders_.push_back(
        {heading, sign_of(heading) > 0 ? -span.high : span.low, entity.born, entity.id});
  }
  // The front of a queue goes first, so that none is held up for being older than the one ahead.
  std::ranges::sort(riders_);
  for (const Rider& rider : riders_) convey(rider.id);
}

void Conveyors::convey(EntityId id) {
  if (!any_ || !engine_.entities.alive(id)) return;
  Entity& entity = engine_.entities.at(id.slot);
  const Conveyor belt = choose_belt(entity);
  const std::uint16_t waited = std::exchange(entity.motion.belt_ticks, 0);
  if (belt.speed <= Fixed{}) return;

  const Point way = toward(belt.heading, 1);
  if (!entity.spec.tile_mover) {
    engine_.world->slide(id, velocity_along(way, std::min(belt.speed, kTopSpeed)));
    return;
  }
  const Fixed tile = Fixed::from_pixels(least_step(entity, belt.heading));
  const std::uint16_t ticks = ticks_to_cover(tile, belt.speed);
  if (waited + 1 < ticks) {
    entity.motion.belt_ticks = waited + 1;
  } else if (engine_.world->slide(id, velocity_along(way, tile)).outcome == Outcome::kDone) {
    engine_.entities.at(id.slot).motion.glide_ticks = ticks;
  }
}

void Conveyors::find_belts(const Entity& entity) {
  belts_.clear();
  const ReadyMade* ready_made = engine_.rules.of_entity(entity.spec.kind).ready_made;
  const bool built_in = ready_made && (ready_made->plate || ready_made->door);
  if (entity.container || entity.spec.anchored || built_in) return;

  const LiveTiles& tiles = engine_.geometry.tiles(entity.position.level);
  for_each_box(entity, [&](const Box& box) {
    tiles.for_each_in(box, [&](const Tile& tile) {
      const auto* conveyor = std::get_if<Conveyor>(&tiles.kind(tile.kind).behaviour);
      if (!conveyor) return;
      auto belt = std::ranges::find(belts_, *conveyor, &Belt::conveyor);
      if (belt == belts_.end()) belt = belts_.insert(belt, {*conveyor, 0, belts_.size()});
      belt->cover += shared_area(box, box_of(tile.cell, tiles.map().tile));
    });
  });
  std::ranges::sort(belts_, {},
                    [](const Belt& belt) { return std::pair{-belt.cover, belt.order}; });
}

Conveyor Conveyors::choose_belt(const Entity& entity) {
  find_belts(entity);
  if (belts_.empty()) return {};
  const Conveyor chief = belts_[0].conveyor;
  if (belts_.size() == 1 || chief.speed <= Fixed{}) return chief;
  // At a bend, the belt that has most of the rider may only press it against the inner wall.
  for (const auto& [belt, cover, order] : belts_) {
    if (belt.speed <= Fixed{} || belt.heading == opposite(chief.heading)) continue;
    if (engine_.geometry.could_travel(entity, belt.heading, least_step(entity, belt.heading))) {
      return belt;
    }
  }
  return chief;
}

int Conveyors::least_step(const Entity& entity, Heading heading) const {
  if (!entity.spec.tile_mover) return 1;
  return side_along(engine_.geometry.tile_size(entity.position.level), heading);
}

}  // namespace sidestep::sim
