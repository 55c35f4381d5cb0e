#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/core/entity.hpp"
#include "sim/core/move.hpp"
#include "sim/core/random.hpp"
#include "sim/core/value.hpp"
#include "sim/kernel/course.hpp"
#include "sim/kernel/sector_state.hpp"

// A world as plain data. Each feature fills in its own members, and reads them back.
namespace sidestep::sim {

/// An entity has not yet left a teleporter that it arrived on.
struct Arrival {
  EntityId entity;
  Point leads_to;  ///< All the cells that lead to one place count as one teleporter.
  LevelId leads_to_level = 0;
  friend constexpr bool operator==(const Arrival&, const Arrival&) = default;
};

/// Each NPC looks about once in this many ticks, and not all in the same one.
inline constexpr int kTicksPerThought = 8;

/// For each `WorkQueue`, the place in line whose turn is next. 0 if nobody is waiting.
struct Turns {
  std::uint64_t decisions = 0;
  std::uint64_t platforms = 0;
  std::uint64_t planes = 0;
  std::uint64_t falls = 0;
  std::uint64_t player_strides = 0;
  std::uint64_t npc_strides = 0;
  std::uint64_t deaths = 0;
  std::uint64_t player_strikes = 0;
  std::uint64_t npc_strikes = 0;
  std::uint64_t projectiles = 0;
  std::array<std::uint64_t, kTicksPerThought> thoughts{};  ///< Each tick has a line of its own.
  std::uint64_t long_searches = 0;
  std::uint64_t walks = 0;
  std::uint64_t conveyors = 0;
  std::uint64_t teleporters = 0;
  std::uint64_t plates = 0;
  std::uint64_t doors = 0;

  friend constexpr bool operator==(const Turns&, const Turns&) = default;
};

struct EntityTables {
  EntityId entity;
  Table data;
  Table properties;
  friend bool operator==(const EntityTables&, const EntityTables&) = default;
};

/// Where an NPC that wanders was spawned.
struct Home {
  EntityId entity;
  Position at;
  friend constexpr bool operator==(const Home&, const Home&) = default;
};

/// The characters and projectiles, as numbers that only this release can read. Empty if there are
/// none.
struct PackedCharacters {
  std::vector<std::int64_t> numbers;
  friend bool operator==(const PackedCharacters&, const PackedCharacters&) = default;
};

/// All that a world has beyond its game and its behaviours.
///
/// The ledger needs no field: between calls it equals the overlaps that these fields imply.
struct WorldState {
  std::vector<Entity> entities;    ///< Oldest first.
  std::vector<EntityId> next_ids;  ///< One for each free slot. The last is used first.
  std::uint64_t spawned = 0;
  std::vector<Tile> overlay;
  std::vector<Arrival> arrivals;
  Random random;
  Refusals refusals;
  std::uint64_t ticks = 0;
  Table room_data;
  Table host_data;
  std::vector<EntityTables> tables;  ///< Only of those that have any. Oldest first, as are these:
  std::vector<Walk> walks;
  std::vector<Home> homes;
  std::uint64_t next_pathfinder = 0;  ///< Walkers born before this wait for others to find paths.
  PackedCharacters characters;
  std::vector<SectorState> sectors;  ///< As `World::sector_overlay` gives them.
  std::vector<Line> spent_lines;
  Turns turns;
  std::vector<EntityId> awaiting_exit;  ///< On teleporters that have no room for them, in order.
  friend bool operator==(const WorldState&, const WorldState&) = default;
};

}  // namespace sidestep::sim
