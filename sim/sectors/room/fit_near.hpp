#pragma once

#include <optional>

#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {

/// Where `visitor` is, or else the nearest place beside that at which it fits, on the floor. That
/// is never beyond a wall, a fence or a shut door, and is down a drop only if no other will do.
[[nodiscard]] std::optional<Position> fit_near(const Kernel& kernel, const Entity& visitor,
                                               Probe::Sees sees);

}  // namespace sidestep::sim
