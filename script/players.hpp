#pragma once

#include <string>
#include <vector>

#include "script/person.hpp"
#include "sim/world/world.hpp"

namespace sidestep::script {

// Who a room's players and spectators are. It is kept in the world's host data, and so is saved
// with it.

struct Identity {
  std::string name;
  std::string user_id;
  bool holds_save = false;  ///< The one that is kept under `user_id`; see saves.hpp.
};

/// An entity's id as a key in a table.
constexpr std::int64_t key_of(sim::EntityId id) {
  return static_cast<std::int64_t>(std::uint64_t{id.slot} << 32 | id.generation);
}

constexpr sim::EntityId id_of_key(std::int64_t key) {
  return {static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)};
}

/// Spawns a player, who has their identity from the first notice on. Null if the world refuses.
sim::EntityId spawn_player(sim::World& world, const sim::Placement& place, const Identity& who);
/// For a client, whose world has its players already.
void name_player(sim::World& world, sim::EntityId player, const std::string& name);
void despawn_player(sim::World& world, sim::EntityId player);

SpectatorId add_spectator(sim::World& world, const Identity& who);
void remove_spectator(sim::World& world, SpectatorId spectator);
/// All that is kept of a spectator. Null once they have gone.
const sim::Table* find_spectator(const sim::World& world, SpectatorId spectator);
/// Sets one field of that. They must be here.
void set_spectator_field(sim::World& world, SpectatorId spectator, std::string_view name,
                         sim::Value value);
/// Oldest first.
std::vector<SpectatorId> spectators_of(const sim::World& world);

// In these three, an entity must be null, gone or of `sim::kPlayerKind`.
Identity identity_of(const sim::World& world, Person person);
/// Their `user_id` if they hold its save, or else null. It lasts until the world next changes.
const std::string* save_holder(const sim::World& world, sim::EntityId player);
/// False for one who is not here.
bool is_connected(const sim::World& world, Person person);
/// False, with nothing changed, if they are not here or are so already.
bool set_connected(sim::World& world, Person person, bool connected);

std::size_t player_count(const sim::World& world);
/// Oldest first.
std::vector<sim::EntityId> players_of(const sim::World& world);

}  // namespace sidestep::script
