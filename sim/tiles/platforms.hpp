#pragma once

#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {

/// Replaces `riders` with what is loose and stands on `carrier`, or on those, oldest first. If
/// `shared` is false, it leaves out those that also stand on an older platform. False if the
/// limit was reached first.
bool list_riders(const Kernel& kernel, const Entity& carrier, bool shared, const WorkLimit& limit,
                 std::vector<EntityId>& riders);

/// One move of one pixel along one axis. The platform passes through the map and through fixtures,
/// pushes what is loose, and carries its riders; each push and carry is a move under its own. It is
/// blocked if a push is, unless the squish notices make room.
Outcome step_platform(Kernel& kernel, EntityId id, Waypoint pixel, PlatformScratch& scratch);

}  // namespace sidestep::sim
