#pragma once

#include "sim/core/entity.hpp"
#include "sim/game/sectors/lines.hpp"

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

/// The nearest of the eight to a map's angle, in degrees from east towards north.
constexpr Facing facing_of_angle(int degrees) {
  const int eighths = ((degrees % 360 + 360) * 2 + 45) / 90;
  return static_cast<Facing>((18 - eighths) % 8);
}

}  // namespace sidestep::sim
