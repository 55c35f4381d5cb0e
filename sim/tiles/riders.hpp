#pragma once

#include <vector>

#include "sim/core/entity.hpp"
#include "sim/kernel/work.hpp"

namespace sidestep::sim {

struct Kernel;

/// Replaces `riders` with what is loose and stands on `carrier`, or on those, oldest first. If
/// `shared` is false, it leaves out those that also stand on an older platform. False if the
/// limit was reached first.
bool list_riders(const Kernel& kernel, const Entity& carrier, bool shared, const WorkLimit& limit,
                 std::vector<EntityId>& riders);

}  // namespace sidestep::sim
