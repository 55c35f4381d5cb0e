#pragma once

#include "sim/core/entity.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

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
  visit("cast", state.characters);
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
  visit("host_data", tables.host_data);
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

void visit_fields(MaybeConst<Turns> auto& turns, auto&& visit) {
  visit("decisions", turns.decisions);
  visit("platforms", turns.platforms);
  visit("planes", turns.planes);
  visit("falls", turns.falls);
  visit("player_strides", turns.player_strides);
  visit("npc_strides", turns.npc_strides);
  visit("deaths", turns.deaths);
  visit("player_strikes", turns.player_strikes);
  visit("npc_strikes", turns.npc_strikes);
  visit("projectiles", turns.projectiles);
  visit("thoughts", turns.thoughts);
  visit("long_searches", turns.long_searches);
  visit("walks", turns.walks);
  visit("conveyors", turns.conveyors);
  visit("teleporters", turns.teleporters);
  visit("plates", turns.plates);
  visit("doors", turns.doors);
}

void visit_fields(MaybeConst<PackedCharacters> auto& characters, auto&& visit) {
  visit("numbers", characters.numbers);
}

}  // namespace sidestep::sim
