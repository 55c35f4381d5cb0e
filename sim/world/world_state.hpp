#pragma once

#include <cstdint>
#include <vector>

#include "sim/characters/cast_state.hpp"
#include "sim/core/entity_fields.hpp"
#include "sim/world/work.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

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
  CastState cast;
  std::vector<SectorState> sectors;  ///< As `World::sector_overlay` gives them.
  std::vector<Line> spent_lines;
  Turns turns;
  std::vector<EntityId> awaiting_exit;  ///< On teleporters that have no room for them, in order.
  friend bool operator==(const WorldState&, const WorldState&) = default;
};

/// The same on every machine and with every compiler.
[[nodiscard]] std::uint64_t hash_of(const WorldState& state);

void visit_fields(MaybeConst<WorldState> auto& state, auto&& visit) {
  visit("entities", state.entities);
  visit("next_ids", state.next_ids);
  visit("spawned", state.spawned);
  visit("overlay", state.overlay);
  visit("arrivals", state.arrivals);
  visit("random", state.random.state);
  visit("refused_moves", state.refusals.moves);
  visit("refused_changes", state.refusals.changes);
  visit("ticks", state.ticks);
  visit("room_data", state.room_data);
  visit("host_data", state.host_data);
  visit("tables", state.tables);
  visit("walks", state.walks);
  visit("homes", state.homes);
  visit("next_pathfinder", state.next_pathfinder);
  visit("cast", state.cast);
  visit("sectors", state.sectors);
  visit("spent_lines", state.spent_lines);
  visit("turns", state.turns);
  visit("awaiting_exit", state.awaiting_exit);
}

void visit_fields(MaybeConst<Tile> auto& tile, auto&& visit) {
  visit("column", tile.cell.column);
  visit("row", tile.cell.row);
  visit("kind", tile.kind);
  visit("level", tile.level);
}

void visit_fields(MaybeConst<Arrival> auto& arrival, auto&& visit) {
  visit("entity", arrival.entity);
  visit("leads_to", arrival.leads_to);
  visit("leads_to_level", arrival.leads_to_level);
}

void visit_fields(MaybeConst<EntityTables> auto& tables, auto&& visit) {
  visit("entity", tables.entity);
  visit("data", tables.data);
  visit("properties", tables.properties);
}

void visit_fields(MaybeConst<Walk> auto& walk, auto&& visit) {
  visit("walker", walk.walker);
  visit("aim", walk.course.aim);
  visit("direction", walk.course.direction);
  visit("target", walk.course.target);
  visit("range", walk.course.range);
  visit("lag", walk.lag);
  visit("speed", walk.speed.raw);
  visit("wait_ticks", walk.wait_ticks);
  visit("ready_made", walk.ready_made);
  visit("turns", walk.route.turns);
  visit("goal", walk.route.goal);
  visit("arrives", walk.route.arrives);
  visit("keep_ticks", walk.route.keep_ticks);
  visit("long_search", walk.route.long_search);
}

void visit_fields(MaybeConst<Home> auto& home, auto&& visit) {
  visit("entity", home.entity);
  visit("at", home.at);
}

}  // namespace sidestep::sim
