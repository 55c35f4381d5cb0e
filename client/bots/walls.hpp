#pragma once

#include "client/native/session.hpp"

// The referee judges by these, and not by the engine that it is there to check.
namespace sidestep::client {

/// Whether it is a solid player, on the map and inside a wall. That is a solid tile on a layer that
/// blocks them, an isometric floor that is above their feet, or a line that stops everybody.
[[nodiscard]] bool is_in_wall(const protocol::EntityState& entity,
                              const protocol::WorldData& world);

/// Whether it is such a player, with their feet under a sector's floor or their head over its
/// ceiling. The entity and the sectors must both be as of the view's tick.
[[nodiscard]] bool is_in_plane(const protocol::EntityState& entity, const Session& session);

}  // namespace sidestep::client
