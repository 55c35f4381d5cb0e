#pragma once

#include <string>
#include <vector>

#include "sim/world/world.hpp"

namespace sidestep::script {

// Who a room's players are. It is kept in the world's host data, and so is saved with it.

struct Identity {
  std::string name;
  std::string user_id;
};

/// An entity's id as a key in a table.
constexpr std::int64_t key_of(sim::EntityId id) {
  return static_cast<std::int64_t>(std::uint64_t{id.slot} << 32 | id.generation);
}

/// Spawns a player, who has their identity from the first notice on. Null if the world refuses.
sim::EntityId spawn_player(sim::World& world, const sim::Placement& place, const Identity& who);
void despawn_player(sim::World& world, sim::EntityId player);

/// `player` must be of `sim::kPlayerKind`.
Identity identity_of(const sim::World& world, sim::EntityId player);
std::size_t player_count(const sim::World& world);
/// Oldest first.
std::vector<sim::EntityId> players_of(const sim::World& world);

}  // namespace sidestep::script
