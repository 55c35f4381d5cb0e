#include "sim/walks/arrival.hpp"

#include <algorithm>

#include "sim/tiles/footing.hpp"
#include "sim/tiles/riders.hpp"
#include "sim/world/bodies.hpp"

namespace sidestep::sim {
namespace {

/// In tiles: how far above a walker a place may be, and how far from a trigger a step may start.
constexpr int kHighestPlace = 64;
constexpr int kTriggerReach = 2;

/// Whether an entity that stops the walker overlaps both boxes.
bool has_obstacle_in(const Engine& engine, const Entity& walker, const Box& one, const Box& other) {
  const LevelId level = walker.position.level;
  bool found = false;
  engine.for_each_near(one, level, [&](const Entity& obstacle, const Box&) {
    found |= obstacle.id != walker.id && is_stopped_by(engine, walker, obstacle) &&
             covers(obstacle, one, level) && covers(obstacle, other, level);
  });
  return found;
}

/// Whether the place is in the air over the floor that the walker is on, or just under its feet, as
/// the surface of a slope is under the middle of a box.
bool is_on_the_floor_of(const Engine& engine, const Entity& walker, Point place) {
  const Box body = walker.box();
  if (place.x < body.left - 1 || place.x > body.right) return false;
  if (place.y >= body.top) return place.y <= body.bottom + walker.spec.size.width;
  const LiveTiles& tiles = engine.tiles.of_level(walker.position.level);
  const int rows = (body.top - place.y) / tiles.map().tile.height;
  if (rows > kHighestPlace) return false;
  engine.work += 2 * static_cast<Work>(rows);
  const int x = std::clamp(place.x, body.left, body.right - 1);
  const Box between{x, place.y, x + 1, body.top};
  return !has_floor_in(tiles, between, walker.spec.mask) &&
         !has_obstacle_in(engine, walker, between, between);
}

}  // namespace

bool is_as_near_as_it_can_get(const Engine& engine, const Entity& walker, Point origin) {
  const LevelId level = walker.position.level;
  const Size tile = engine.tiles.tile_size(level);
  const auto is_walled = [&](const Box& box) {
    return engine.world->hits_wall(box, level, walker.spec.mask);
  };
  const Box wanted = box_for(walker.spec, position_of(origin));
  const Point place = centre_of(wanted);
  const Box pixel = box_at(place, {1, 1});
  const Box reach = grown(walker.box(), 1);
  if (overlaps(reach, pixel)) return true;
  if (walks_on_floors(engine, walker.spec) && is_on_the_floor_of(engine, walker, place)) {
    return true;
  }
  if (walker.spec.tile_mover) {
    return tiles_between(walker.box(), wanted, tile) <= 1 &&
           (is_walled(wanted) || has_obstacle_in(engine, walker, wanted, wanted));
  }
  if (!overlaps(reach, grown(pixel, std::max(tile.width, tile.height)))) return false;
  return (overlaps(reach, box_of(cell_of(place, tile), tile)) && is_walled(pixel)) ||
         has_obstacle_in(engine, walker, pixel, reach);
}

TileBehaviour trigger_at_hand(const Engine& engine, const Entity& walker, Point origin) {
  const LiveTiles& tiles = engine.tiles.of_level(walker.position.level);
  const Size tile = tiles.map().tile;
  const Box wanted = box_for(walker.spec, position_of(origin));
  const TileKind& kind = tiles.kind(tiles.at(cell_of(centre_of(wanted), tile)));
  if (!is_trigger(kind)) return {};
  bool at_hand = tiles_between(walker.box(), wanted, tile) <= kTriggerReach;
  // Every tile of a teleporter leads to the same exit, however wide it is.
  if (std::holds_alternative<Teleport>(kind.behaviour)) {
    const Box around = grown(walker.box(), kTriggerReach * std::min(tile.width, tile.height));
    tiles.for_each_in(around, [&](const Tile& near) {
      ++engine.work;
      at_hand |= tiles.kind(near.kind).behaviour == kind.behaviour;
    });
  }
  return at_hand ? kind.behaviour : TileBehaviour{};
}

}  // namespace sidestep::sim
