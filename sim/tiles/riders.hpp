#pragma once

#include <vector>

#include "sim/core/entity.hpp"
#include "sim/world/work.hpp"

namespace sidestep::sim {

struct Engine;

[[nodiscard]] bool is_platform(const Engine& engine, const Entity& entity);

/// Whether it is built in: it is `anchored`, a plate, a door or a platform.
[[nodiscard]] bool is_fixture(const Engine& engine, const Entity& entity);

/// Whether platforms push and carry it.
[[nodiscard]] inline bool is_loose(const Engine& engine, const Entity& entity) {
  return !entity.spec.tile_mover && !is_fixture(engine, entity);
}

/// Whether the ground stops it though it is not solid, as it does a coin that falls.
[[nodiscard]] bool settles(const Engine& engine, const EntitySpec& spec);

/// Whether gravity holds it to the floor in side view, so that a walk had better keep to that.
[[nodiscard]] bool walks_on_floors(const Engine& engine, const EntitySpec& spec);

/// Whether `other` stops the mover, if only from above.
[[nodiscard]] bool is_stopped_by(const Engine& engine, const Entity& mover, const Entity& other);

/// Replaces `riders` with what is loose and stands on `carrier`, or on those, oldest first. If
/// `shared` is false, it leaves out those that also stand on an older platform. False if the
/// limit was reached first.
bool list_riders(const Engine& engine, const Entity& carrier, bool shared, const WorkLimit& limit,
                 std::vector<EntityId>& riders);

}  // namespace sidestep::sim
