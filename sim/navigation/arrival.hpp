#pragma once

#include "sim/kernel/kernel.hpp"

// When a walk to a fixed place is over, though the walker is not centred there. In each of these,
// `origin` is where its origin was to end up.
namespace sidestep::sim {

/// For a walker that is stuck: whether it covers the place, or touches the wall tile or the solid
/// entity that does. One that walks on floors may also stand under it.
[[nodiscard]] bool is_as_near_as_it_can_get(const Kernel& kernel, const Entity& walker,
                                            Point origin);

/// The teleporter or redirect that the place is on, if the walker is close to a tile of it. Such a
/// place is left as soon as it is reached. Otherwise empty.
[[nodiscard]] TileBehaviour trigger_at_hand(const Kernel& kernel, const Entity& walker,
                                            Point origin);

}  // namespace sidestep::sim
