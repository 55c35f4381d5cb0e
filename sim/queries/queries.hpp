#pragma once

#include <vector>

#include "sim/kernel/thing.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

// Questions about where things are. Lists give tiles by row and column, then entities by age,
// then areas, lines and sectors. A sector level has no tiles or areas. They leave out the tiles
// beyond the map's edge, and whatever is in a container. Each `Entity` must be one of the world's
// own.

/// The tile under the top-left pixel of the entity's box.
[[nodiscard]] Tile loc(const World& world, const Entity& entity);
/// How far the entity's origin is from the corner of its `loc`.
[[nodiscard]] Point step_offset(const World& world, const Entity& entity);
/// Every tile that the entity covers.
[[nodiscard]] std::vector<Tile> locs(const World& world, const Entity& entity);
/// Every area that the entity covers.
[[nodiscard]] std::vector<Area> areas_of(const World& world, const Entity& entity);

/// The entities on a tile, with those that only overhang it.
[[nodiscard]] std::vector<EntityId> contents(const World& world, const Tile& tile);
[[nodiscard]] std::vector<EntityId> contents(const World& world, Area area);
/// Those whose centres are in it.
[[nodiscard]] std::vector<EntityId> contents(const World& world, Sector sector);

/// The things that overlap a box.
[[nodiscard]] std::vector<Thing> bounds(const World& world, const Box& box, LevelId level = 0);
/// The things that overlap the entity's box, once `change` is added to it side by side.
/// `around(8)` grows it by 8 pixels. Entities that are wholly above or below it are left out.
[[nodiscard]] std::vector<Thing> bounds(const World& world, const Entity& entity,
                                        const Box& change = {});
/// The same, without the entity itself.
[[nodiscard]] std::vector<Thing> obounds(const World& world, const Entity& entity,
                                         const Box& change = {});
constexpr Box around(int pixels) { return {-pixels, -pixels, pixels, pixels}; }

/// The larger of the x and y gaps, in pixels: 0 when touching, and negative when overlapping.
[[nodiscard]] int bounds_dist(const Box& a, const Box& b);
/// That of their nearest boxes, or the gap in height if that is more. Nothing if they are on
/// different levels, as for the next two.
[[nodiscard]] std::optional<int> bounds_dist(const Entity& a, const Entity& b);
/// In tiles, between their `loc`s, with a diagonal counting as one.
[[nodiscard]] std::optional<int> get_dist(const World& world, const Entity& a, const Entity& b);
/// The nearest of the eight directions, from centre to centre. Nothing if those are the same.
[[nodiscard]] std::optional<Facing> get_dir(const Entity& from, const Entity& to);
[[nodiscard]] std::optional<Facing> get_dir(Point from, Point to);

/// The first thing on the ray, both ends included. A ray cannot slip between touching corners.
[[nodiscard]] std::optional<RayHit> cast_ray(const World& world, const Ray& ray);
/// Where a ray with that `as_seen` would find the entity. Nothing if it was not there to see.
[[nodiscard]] std::optional<Position> position_as_seen(const World& world, const Entity& entity,
                                                       const Viewpoint& view);
/// Whether no wall on these layers lies between their centres, at the height of their eyes if they
/// have a depth. The same from either end.
[[nodiscard]] bool in_sight(const World& world, const Entity& a, const Entity& b,
                            LayerSet mask = kAllLayers);

}  // namespace sidestep::sim
