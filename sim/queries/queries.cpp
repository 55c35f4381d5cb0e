#include "sim/queries/queries.hpp"

#include "sim/core/aim.hpp"
#include "sim/kernel/rays.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

/// Keeps the list in order, with no repeats.
void add_area_of(const World& world, const Tile& tile, std::vector<Area>& areas) {
  const Area area{world.map(tile.level).area_at(tile.cell)};
  const auto place = std::ranges::lower_bound(areas, area.id, {}, &Area::id);
  if (place == areas.end() || *place != area) areas.insert(place, area);
}

int saturated(std::int64_t value) {
  return static_cast<int>(std::clamp<std::int64_t>(value, -INT32_MAX, INT32_MAX));
}

}  // namespace

Tile loc(const World& world, const Entity& entity) {
  const LevelId level = entity.position.level;
  const Cell cell = cell_of({entity.box().left, entity.box().top}, world.map(level).tile);
  return {cell, world.tile_at(cell, level), level};
}

Point step_offset(const World& world, const Entity& entity) {
  const Box tile = box_of(loc(world, entity).cell, world.map(entity.position.level).tile);
  const Point origin = pixel_of(entity.position);
  return {origin.x - tile.left, origin.y - tile.top};
}

std::vector<Tile> locs(const World& world, const Entity& entity) {
  const LevelId level = entity.position.level;
  std::vector<Tile> tiles = world.parts().kernel.geometry->tiles_in(entity.box(), level);
  std::erase_if(tiles, [&](const Tile& tile) {
    return !covers(entity, box_of(tile.cell, world.map(level).tile), level);
  });
  return tiles;
}

std::vector<Area> areas_of(const World& world, const Entity& entity) {
  std::vector<Area> areas;
  for (const Tile& tile : locs(world, entity)) add_area_of(world, tile, areas);
  return areas;
}

std::vector<EntityId> contents(const World& world, const Tile& tile) {
  return world.entities_in(box_of(tile.cell, world.map(tile.level).tile), tile.level);
}

std::vector<EntityId> contents(const World& world, Area area) {
  std::vector<EntityId> found;
  for (const Entity& entity : world.entities()) {
    if (std::ranges::count(areas_of(world, entity), area) > 0) found.push_back(entity.id);
  }
  return found;
}

std::vector<EntityId> contents(const World& world, Sector sector) {
  std::vector<EntityId> found;
  for (const Entity& entity : world.entities()) {
    if (world.sector_of(entity.id) == sector) found.push_back(entity.id);
  }
  return found;
}

std::vector<Thing> bounds(const World& world, const Box& box, LevelId level) {
  std::vector<Thing> things;
  std::vector<Area> areas;
  const Geometry& geometry = *world.parts().kernel.geometry;
  for (const Tile& tile : geometry.tiles_in(box, level)) {
    things.emplace_back(tile);
    add_area_of(world, tile, areas);
  }
  for (const EntityId id : world.entities_in(box, level)) things.emplace_back(id);
  things.insert(things.end(), areas.begin(), areas.end());
  geometry.add_lines_and_sectors(box, level, things);
  return things;
}

std::vector<Thing> bounds(const World& world, const Entity& entity, const Box& change) {
  const auto sum = [](int side, int more) { return saturated(std::int64_t{side} + more); };
  const Box box = entity.box();
  std::vector<Thing> things =
      bounds(world,
             Box{sum(box.left, change.left), sum(box.top, change.top), sum(box.right, change.right),
                 sum(box.bottom, change.bottom)},
             entity.position.level);
  std::erase_if(things, [&](const Thing& thing) {
    const auto* id = std::get_if<EntityId>(&thing);
    return id && !share_height(entity, *world.find(*id));
  });
  return things;
}

std::vector<Thing> obounds(const World& world, const Entity& entity, const Box& change) {
  std::vector<Thing> things = bounds(world, entity, change);
  std::erase(things, Thing{entity.id});
  return things;
}

int bounds_dist(const Box& a, const Box& b) {
  const auto gap = [](int low, int high) { return std::int64_t{high} - low; };
  return saturated(std::max(
      {gap(a.right, b.left), gap(b.right, a.left), gap(a.bottom, b.top), gap(b.bottom, a.top)}));
}

std::optional<int> bounds_dist(const Entity& a, const Entity& b) {
  if (a.position.level != b.position.level) return std::nullopt;
  int least = INT32_MAX;
  for_each_box(a, [&](const Box& one) {
    for_each_box(b, [&](const Box& two) { least = std::min(least, bounds_dist(one, two)); });
  });
  if (a.spec.depth == 0 || b.spec.depth == 0) return least;
  const Fixed apart = std::max(a.position.elevation - top_of(b), b.position.elevation - top_of(a));
  return std::max(least, saturated(apart.floor()));
}

std::optional<int> get_dist(const World& world, const Entity& a, const Entity& b) {
  if (a.position.level != b.position.level) return std::nullopt;
  return tiles_between(a.box(), b.box(), world.map(a.position.level).tile);
}

std::optional<Facing> get_dir(const Entity& from, const Entity& to) {
  if (from.position.level != to.position.level) return std::nullopt;
  return get_dir(centre_of(from.box()), centre_of(to.box()));
}

std::optional<Facing> get_dir(Point from, Point to) {
  if (from == to) return std::nullopt;
  return facing_of(
      {saturated(std::int64_t{to.x} - from.x), saturated(std::int64_t{to.y} - from.y)});
}

std::optional<RayHit> cast_ray(const World& world, const Ray& ray) {
  count_if_stale(world.parts().characters, ray.as_seen);
  return world.parts().kernel.geometry->cast_ray(ray);
}

std::optional<Position> position_as_seen(const World& world, const Entity& entity,
                                         const Viewpoint& view) {
  const Characters& characters = world.parts().characters;
  const std::optional<std::size_t> rewind = rewind_for(characters, view);
  if (!rewind || entity.id == view.viewer) return entity.position;
  const Position* place = place_then(characters, entity, *rewind);
  return place ? std::optional{*place} : std::nullopt;
}

bool in_sight(const World& world, const Entity& a, const Entity& b, LayerSet mask) {
  return in_sight(world.parts().kernel, a, b, mask);
}

}  // namespace sidestep::sim
