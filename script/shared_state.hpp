#pragma once

#include <string_view>

#include "sim/world/world.hpp"

// The tables that clients see beside entities' properties, and who is in which team. All of it is
// in the world's host data, and so is saved with it. What these give lasts until the world next
// changes.

namespace sidestep::script {

/// How deep tables may nest within one that clients see, which does not count itself.
inline constexpr int kMaxSharedDepth = 16;
inline constexpr std::size_t kMaxTeamNameBytes = 64;

const sim::Table& room_properties(const sim::World& world);
const sim::Table& team_properties(const sim::World& world, std::string_view team);
/// This and the next can change only when `World::properties_stamp` does.
const sim::Table& private_state(const sim::World& world, sim::EntityId player);
/// Empty if it has none.
std::string_view team_of(const sim::World& world, sim::EntityId entity);

void set_room_properties(sim::World& world, sim::Table properties);
void set_team_properties(sim::World& world, std::string_view team, sim::Table properties);
/// This and the next need an entity that is alive.
void set_private_state(sim::World& world, sim::EntityId player, sim::Table state);
void set_team(sim::World& world, sim::EntityId entity, std::string_view team);

// Weights are as `Table::weight`. `World::weigh_entity_tables` has all that belongs to entities.

/// Of the room's and the teams' properties, with the teams' names.
std::size_t weight_of_room_and_teams(const sim::World& world);
/// The most that an entity's being in this team adds.
std::int64_t weight_of_membership(std::string_view team);
/// The most that keeping one of these tables adds, beyond its entries and a team's name: itself,
/// its key, and the table that holds it.
inline constexpr std::int64_t kWeightOfSharedTable = 207;

}  // namespace sidestep::script
