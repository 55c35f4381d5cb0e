#pragma once

#include <algorithm>

#include "sim/core/aim.hpp"
#include "sim/sectors/bodies.hpp"
#include "sim/world/entity.hpp"

// Between a sector map's coordinates, where y grows north and a body is at its centre, and a
// room's, where y grows south and an entity is at its origin.
namespace sidestep::sim {

constexpr sectors::Vec map_point(const Position& point) { return {point.x, -point.y}; }

constexpr Position room_point(sectors::Vec point, Fixed elevation, LevelId level) {
  return {point.x, -point.y, elevation, level};
}

/// From an entity's origin to its centre.
inline Offset centre_offset(const EntitySpec& spec) {
  return {Fixed::from_pixels(spec.bound_offset.x) + Fixed{spec.size.width * Fixed::kOne / 2},
          Fixed::from_pixels(spec.bound_offset.y) + Fixed{spec.size.height * Fixed::kOne / 2}};
}

/// Where the centre of such an entity is on the map, were its origin there.
inline sectors::Vec map_centre(const EntitySpec& spec, const Position& origin) {
  const Offset offset = centre_offset(spec);
  return {origin.x + offset.x, -(origin.y + offset.y)};
}

/// Where the origin of such an entity is, when its centre is at that point of the map.
inline Position origin_at(const EntitySpec& spec, sectors::Vec centre, Fixed elevation,
                          LevelId level) {
  const Offset offset = centre_offset(spec);
  return {centre.x - offset.x, -centre.y - offset.y, elevation, level};
}

inline constexpr int kWidestSectorBody = 1024;

/// Whether a sector level can hold such an entity.
inline bool is_sector_body(const EntitySpec& spec) {
  const Point offset = spec.bound_offset;
  return spec.size.width == spec.size.height && spec.size.width <= kWidestSectorBody &&
         std::max(magnitude(offset.x), magnitude(offset.y)) <= kWidestSectorBody &&
         spec.depth <= 1 << 16 && spec.boxes.empty() && !spec.tile_mover;
}

/// Twice as far as a map can reach.
constexpr bool is_in_sector_range(const Position& position) {
  constexpr Fixed kReach = Fixed::from_pixels(1 << 16);
  return std::min({position.x, position.y, position.elevation}) >= -kReach &&
         std::max({position.x, position.y, position.elevation}) <= kReach;
}

inline Fixed radius_of(const EntitySpec& spec) { return {spec.size.width * Fixed::kOne / 2}; }

inline sectors::Body sector_body(const Entity& entity) {
  return {map_centre(entity.spec, entity.position), entity.position.elevation,
          radius_of(entity.spec), Fixed::from_pixels(entity.spec.depth), entity.id};
}

/// The nearest of the eight to a map's angle, in degrees from east towards north.
constexpr Facing facing_of_angle(int degrees) {
  const int eighths = ((degrees % 360 + 360) * 2 + 45) / 90;
  return static_cast<Facing>((18 - eighths) % 8);
}

}  // namespace sidestep::sim
