#pragma once

#include <cstdint>
#include <span>

#include "sim/characters/controls.hpp"
#include "sim/core/entity.hpp"

namespace sidestep::sim {

struct PlayerIntent {
  EntityId player;
  Intent intent;
};

/// Something that a player's client has predicted to spawn: their shot, or a predicted script's.
struct PlayerSpawn {
  EntityId player;
  EntityId entity;  ///< It may be gone again.
  std::uint64_t born = 0;
  EntityKindId kind = 0;
};

/// It lasts until the next tick.
struct TickReport {
  /// The hits on characters since the last report, a script's included, but for refused ones.
  std::span<const Hit> hits;
  /// How many strikes, shots and rays claimed a tick that was older than their limit, and were held
  /// to it.
  std::uint32_t stale_claims = 0;
  std::span<const PlayerSpawn> spawns;  ///< Since the last report, oldest first.
};

/// One whole tick: action states, move states, moving solids, the characters' moves oldest first,
/// strikes and projectiles, and then `World::tick`. A player who is not listed lets go of
/// everything. Does nothing from a notice or a hook.
TickReport play_tick(World& world, std::span<const PlayerIntent> players);

}  // namespace sidestep::sim
