#include "sim/navigation/arrival.hpp"

#include "sim/kernel/solidity.hpp"

namespace sidestep::sim {
namespace {

/// In tiles: how far above a walker a place may be, and how far from a trigger a step may start.
constexpr int kHighestPlace = 64;
constexpr int kTriggerReach = 2;

/// Whether an entity that stops the walker overlaps both boxes.
bool has_obstacle_in(const Kernel& kernel, const Entity& walker, const Box& one, const Box& other) {
  const LevelId level = walker.position.level;
  bool found = false;
  kernel.for_each_near(one, level, [&](const Entity& obstacle, const Box&) {
    found |= obstacle.id != walker.id && is_stopped_by(kernel, walker, obstacle) &&
             covers(obstacle, one, level) && covers(obstacle, other, level);
  });
  return found;
}

/// Whether the place is in the air over the floor that the walker is on, or just under its feet, as
/// the surface of a slope is under the middle of a box.
bool is_on_the_floor_of(const Kernel& kernel, const Entity& walker, Point place) {
  const Box body = walker.box();
  if (place.x < body.left - 1 || place.x > body.right) return false;
  if (place.y >= body.top) return place.y <= body.bottom + walker.spec.size.width;
  const LevelId level = walker.position.level;
  const int rows = (body.top - place.y) / kernel.geometry->cell_size(level).height;
  if (rows > kHighestPlace) return false;
  kernel.work += 2 * static_cast<Work>(rows);
  const int x = std::clamp(place.x, body.left, body.right - 1);
  const Box between{x, place.y, x + 1, body.top};
  return !kernel.geometry->has_floor_in(between, level, walker.spec.mask) &&
         !has_obstacle_in(kernel, walker, between, between);
}

}  // namespace

bool is_as_near_as_it_can_get(const Kernel& kernel, const Entity& walker, Point origin) {
  const LevelId level = walker.position.level;
  const Size tile = kernel.geometry->cell_size(level);
  const auto is_walled = [&](const Box& box) {
    return kernel.geometry->hits_wall(box, level, walker.spec.mask);
  };
  const Box wanted = box_for(walker.spec, position_of(origin));
  const Point place = centre_of(wanted);
  const Box pixel = box_at(place, {1, 1});
  const Box reach = grown(walker.box(), 1);
  if (overlaps(reach, pixel)) return true;
  if (walks_on_floors(kernel, walker.spec) && is_on_the_floor_of(kernel, walker, place)) {
    return true;
  }
  if (walker.spec.tile_mover) {
    return tiles_between(walker.box(), wanted, tile) <= 1 &&
           (is_walled(wanted) || has_obstacle_in(kernel, walker, wanted, wanted));
  }
  if (!overlaps(reach, grown(pixel, std::max(tile.width, tile.height)))) return false;
  return (overlaps(reach, box_of(cell_of(place, tile), tile)) && is_walled(pixel)) ||
         has_obstacle_in(kernel, walker, pixel, reach);
}

TileBehaviour trigger_at_hand(const Kernel& kernel, const Entity& walker, Point origin) {
  const Geometry& geometry = *kernel.geometry;
  const LevelId level = walker.position.level;
  const Size tile = geometry.cell_size(level);
  const Box wanted = box_for(walker.spec, position_of(origin));
  const TileKind& kind = geometry.kind_under(centre_of(wanted), level);
  if (!is_trigger(kind)) return {};
  bool at_hand = tiles_between(walker.box(), wanted, tile) <= kTriggerReach;
  // Every tile of a teleporter leads to the same exit, however wide it is.
  if (std::holds_alternative<Teleport>(kind.behaviour)) {
    const Box around = grown(walker.box(), kTriggerReach * std::min(tile.width, tile.height));
    geometry.for_each_kind_in(around, level, [&](const TileKind& near) {
      ++kernel.work;
      at_hand |= near.behaviour == kind.behaviour;
    });
  }
  return at_hand ? kind.behaviour : TileBehaviour{};
}

}  // namespace sidestep::sim
