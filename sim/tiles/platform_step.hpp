#pragma once

#include <cstddef>
#include <vector>

#include "sim/core/entity.hpp"
#include "sim/kernel/work.hpp"
#include "sim/tiles/surroundings.hpp"

namespace sidestep::sim {

/// The lists that one platform's move works in. They are kept, so that a warm one allocates
/// nothing.
struct PlatformScratch {
  /// A body that a step is going to move.
  struct Load {
    EntityId id;
    Position at;
    std::size_t pusher = 0;  ///< An index into `pushed`.
  };

  std::vector<Load> pushed;  ///< The platform itself, and then all that it would push.
  std::vector<Load> carried;
  std::vector<EntityId> found;
  std::vector<EntityId> squished;  ///< Those that have been told.
  MoveScratch asking;
};

/// One move of one pixel along one axis. The platform passes through the map and through fixtures,
/// pushes what is loose, and carries its riders; each push and carry is a move under its own. It is
/// blocked if a push is, unless the squish notices make room.
Outcome step_platform(Kernel& kernel, EntityId id, Waypoint pixel, PlatformScratch& scratch);

/// Replaces `riders` with what is loose and stands on `carrier`, or on those, oldest first. If
/// `shared` is false, it leaves out those that also stand on an older platform. False if the
/// limit was reached first.
bool list_riders(const Kernel& kernel, const Entity& carrier, bool shared, const WorkLimit& limit,
                 std::vector<EntityId>& riders);

}  // namespace sidestep::sim
