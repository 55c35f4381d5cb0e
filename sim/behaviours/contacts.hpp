#pragma once

#include <vector>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// Runs `Pushable` and `Pickup`.
class PushesAndPickups {
 public:
  explicit PushesAndPickups(Kernel& kernel) : kernel_{kernel} {}

  /// See `Features::noticed`.
  void noticed(Notice notice, const Contact& contact);

 private:
  void take(EntityId taker, EntityId id, bool bumped);

  Kernel& kernel_;
  std::vector<EntityId> being_taken_;  ///< Each from when it is taken until it is gone.
};

}  // namespace sidestep::sim
