#pragma once

#include "sim/kernel/kernel.hpp"

// Which entities stop, carry and hold up which.
namespace sidestep::sim {

[[nodiscard]] inline bool has_an_up(const Kernel& kernel) {
  return kernel.game->kind == WorldKind::kSideView || kernel.game->kind == WorldKind::kIsometric;
}

[[nodiscard]] inline bool is_platform(const Kernel& kernel, const Entity& entity) {
  return kernel.rules_of(entity).is_platform;
}

/// Whether it is built in: it is `anchored`, a plate, a door or a platform.
[[nodiscard]] inline bool is_fixture(const Kernel& kernel, const Entity& entity) {
  return entity.spec.anchored || kernel.rules_of(entity).is_fixture;
}

/// Whether platforms push and carry it.
[[nodiscard]] inline bool is_loose(const Kernel& kernel, const Entity& entity) {
  return !entity.spec.tile_mover && !is_fixture(kernel, entity);
}

/// Whether the ground stops it though it is not solid, as it does a coin that falls.
[[nodiscard]] inline bool settles(const Kernel& kernel, const EntitySpec& spec) {
  return spec.falls && has_an_up(kernel);
}

/// Whether gravity holds it to the floor in side view, so that a walk had better keep to that.
[[nodiscard]] inline bool walks_on_floors(const Kernel& kernel, const EntitySpec& spec) {
  if (kernel.game->kind != WorldKind::kSideView || spec.tile_mover) return false;
  const Tuning* tuning = kernel.game->tuning_of(spec.kind);
  return tuning ? tuning->gravity > Fixed{} : spec.falls;
}

/// Whether `other` stops the mover, if only from above.
[[nodiscard]] inline bool is_stopped_by(const Kernel& kernel, const Entity& mover,
                                        const Entity& other) {
  return other.spec.solid && (mover.spec.mask & other.spec.layers) != 0 &&
         (mover.spec.solid || (settles(kernel, mover.spec) && is_fixture(kernel, other))) &&
         !kernel.pass_through.lets(mover, other);
}

}  // namespace sidestep::sim
