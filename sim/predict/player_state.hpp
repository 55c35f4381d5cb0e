#pragma once

#include "sim/world/world.hpp"

// What a predicted script keeps of a player, and of what they spawn. It is in entities' host data,
// and so is saved with the world.
namespace sidestep::sim {

/// Of `player.predicted`, as `pack_table` writes it.
inline constexpr std::size_t kMaxPredictedBytes = 192;

/// `player.predicted`. It lasts until the world next changes.
[[nodiscard]] const Table& predicted_table(const World& world, EntityId player);
/// This and the other calls that change an entity need one that is there.
void set_predicted_table(World& world, EntityId player, Table table);

/// A generator that is one player's own, so that their client can follow it.
struct PlayerRandom {
  std::uint32_t key = 0;  ///< 0 until it is seeded.
  std::uint32_t draws = 0;
};

[[nodiscard]] PlayerRandom random_of(const World& world, EntityId player);
void set_random(World& world, EntityId player, PlayerRandom random);
/// Gives them a key, unless they have one. The world's generator cannot be worked out from keys.
void seed_random(World& world, EntityId player);
/// A generator for one draw. With no player, it comes of the world's, but does not give that away.
[[nodiscard]] Random next_random(World& world, EntityId player);

/// Notes that the player's client has predicted this spawn, and goes on predicting the entity.
void claim_spawn(World& world, EntityId player, EntityId entity);
/// The same, for an entity that is not new.
void set_owner(World& world, EntityId entity, EntityId player);
/// The player whose client predicts the entity: itself, or whoever has claimed or shot it. Null if
/// there is none.
[[nodiscard]] EntityId predicted_by(const World& world, EntityId entity);

}  // namespace sidestep::sim
