#pragma once

#include "sim/predict/payloads.hpp"

namespace sidestep::sim {

/// An entity that the player has spawned, as a predicted tick has left it.
struct SpawnState {
  std::uint32_t tick = 0;
  std::uint32_t provisional_id = 0;
  Entity entity;
  Table properties;
  std::optional<Walk> walk;
  std::uint32_t walk_target = 0;  ///< The id of the entity that it follows, if it does.
  std::optional<Projectile> projectile;
};

/// An entity in a client's view.
struct VisibleEntity {
  std::uint32_t id = 0;  ///< The wire's, which rises with each spawn.
  Point corner;
  int elevation = 0;
  Facing facing = Facing::kSouth;
  Body body;
  std::uint32_t container = 0;              ///< Its id, if that is known.
  std::unique_ptr<const SpawnState> spawn;  ///< In place of the rest, if the player's spawn.
};

/// Where a snapshot has its origin.
[[nodiscard]] inline Position origin_of(const VisibleEntity& seen) {
  const Point offset = seen.body.spec.bound_offset;
  return {Fixed::from_pixels(std::int64_t{seen.corner.x} - offset.x),
          Fixed::from_pixels(std::int64_t{seen.corner.y} - offset.y),
          Fixed::from_pixels(seen.elevation), seen.body.level};
}

}  // namespace sidestep::sim
