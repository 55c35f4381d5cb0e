#pragma once

#include "protocol/snapshots/visibility.hpp"
#include "sim/world/world.hpp"

namespace sidestep::server {

/// Who the script lets see the entity now.
[[nodiscard]] protocol::Visibility visibility_of(const sim::World& world,
                                                 const sim::Entity& entity);

}  // namespace sidestep::server
