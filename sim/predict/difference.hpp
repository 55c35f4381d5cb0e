#pragma once

#include "sim/predict/payloads.hpp"

namespace sidestep::sim {

/// All that a client knows of its player after one tick.
struct PlayerRecord {
  std::uint64_t tick = 0;
  Entity entity;
  Character character;
  Table properties;
  Table host_data;
};

/// The player must be there.
[[nodiscard]] PlayerRecord record_of_player(const World& world, EntityId player);

/// The first few fields that differ, in a script's names and units, with causes before effects:
/// "speed: predicted 128, server 50; x: predicted 96, server 94". Empty if none does.
[[nodiscard]] std::string describe_difference(const World& world, const PlayerRecord& predicted,
                                              const PlayerRecord& truth);

}  // namespace sidestep::sim
