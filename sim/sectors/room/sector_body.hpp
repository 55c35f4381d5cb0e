#pragma once

#include <algorithm>

#include "sim/core/aim.hpp"
#include "sim/sectors/bodies.hpp"
#include "sim/sectors/room/coordinates.hpp"

namespace sidestep::sim {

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

}  // namespace sidestep::sim
