#pragma once

#include "sim/behaviours/door.hpp"
#include "sim/behaviours/flee.hpp"
#include "sim/behaviours/follow.hpp"
#include "sim/behaviours/pickup.hpp"
#include "sim/behaviours/plate.hpp"
#include "sim/behaviours/platform.hpp"
#include "sim/behaviours/pushable.hpp"
#include "sim/behaviours/wander.hpp"

namespace sidestep::sim {

/// Every ready-made behaviour, and when it runs. Those of one entity that run at the same time do
/// so in this order.
// clang-format off
using AllRunners = RunnerList<
    Listed<PickupRunner, when::kCrossedByNamed | when::kBumped>,
    Listed<PushableRunner, when::kBumped>,
    Listed<PlatformRunner, when::kSpawned | when::kSolidsMove>,
    Listed<FleeRunner, when::kReacting>,
    Listed<FollowRunner, when::kReacting>,
    Listed<WanderRunner, when::kSpawned | when::kSaved | when::kIdle>,
    Listed<PlateRunner, when::kSensing>,
    Listed<DoorRunner, when::kResponding>>;
// clang-format on

}  // namespace sidestep::sim
