#pragma once

#include "sim/game/body_limits.hpp"
#include "sim/sectors/moves.hpp"
#include "sim/sectors/room/coordinates.hpp"

namespace sidestep::sim {

inline Fixed radius_of(const EntitySpec& spec) { return {spec.size.width * Fixed::kOne / 2}; }

inline sectors::Body sector_body(const Entity& entity) {
  return {map_centre(entity.spec, entity.position), entity.position.elevation,
          radius_of(entity.spec), Fixed::from_pixels(entity.spec.depth), entity.id};
}

}  // namespace sidestep::sim
