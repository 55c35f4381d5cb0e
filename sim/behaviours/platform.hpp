#pragma once

#include "sim/behaviours/runner.hpp"

namespace sidestep::sim {

/// Its moves are the geometry's, since they push and carry others; see sim/tiles/platforms.hpp.
class PlatformRunner : public Runner<&ReadyMade::platform> {
 public:
  using Runner::Runner;

  void spawned(Entity& platform, const Platform&) const {
    platform.motion.path_start = static_cast<std::uint32_t>(kernel_.ticks);
  }
};

}  // namespace sidestep::sim
