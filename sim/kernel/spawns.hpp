#pragma once

#include "sim/kernel/kernel.hpp"

// Making, changing and removing entities. `World` documents each of these.
namespace sidestep::sim {

EntityId spawn(Kernel& kernel, const EntitySpec& spec, const Position& at);
EntityId spawn(Kernel& kernel, const Placement& placement);
bool despawn(Kernel& kernel, EntityId id);
bool set_spec(Kernel& kernel, EntityId id, const EntitySpec& spec);

}  // namespace sidestep::sim
