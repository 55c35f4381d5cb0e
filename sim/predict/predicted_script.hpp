#pragma once

#include <string>

#include "sim/characters/tick.hpp"

namespace sidestep::sim {

/// What a `Predictor` tells whoever runs a predicted script in its world.
class PredictedScript {
 public:
  /// The world has gone back to a snapshot. The inputs that the server has yet to apply come next.
  virtual void restored(EntityId player) = 0;
  /// Just before that, for each player in view.
  virtual void named(EntityId player, const std::string& name) = 0;
  /// Around the world's phases. `sequence` is the input's.
  virtual void begin_tick(std::uint32_t sequence, const PlayerIntent& input) = 0;
  virtual void end_tick() = 0;

 protected:
  ~PredictedScript() = default;
};

}  // namespace sidestep::sim
