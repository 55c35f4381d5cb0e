#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "sim/world/world.hpp"

namespace sidestep::sim {

/// An entity has not yet left a teleporter that it arrived on.
struct Arrival {
  EntityId entity;
  Point leads_to;  ///< All the cells that lead to one place count as one teleporter.
  friend constexpr bool operator==(const Arrival&, const Arrival&) = default;
};

/// All that a world has beyond its map and its behaviours.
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
  friend bool operator==(const WorldState&, const WorldState&) = default;
};

/// The same on every machine and with every compiler.
[[nodiscard]] std::uint64_t hash_of(const WorldState& state);

// `visit_fields(value, visit)` calls `visit(name, field)` for each field of a value, const or not.
// A field is a number, a bool, an enum, a vector or an array, or has a `visit_fields` of its own.
// This is the only list of them: a field that is missing here is missing from hashes and files.

template <class T, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

void visit_fields(MaybeConst<WorldState> auto& state, auto&& visit) {
  visit("entities", state.entities);
  visit("next_ids", state.next_ids);
  visit("spawned", state.spawned);
  visit("overlay", state.overlay);
  visit("arrivals", state.arrivals);
  visit("random", state.random.state);
  visit("refused_moves", state.refusals.moves);
  visit("refused_changes", state.refusals.changes);
}

void visit_fields(MaybeConst<Entity> auto& entity, auto&& visit) {
  visit("id", entity.id);
  visit("born", entity.born);
  visit("x", entity.position.x.raw);
  visit("y", entity.position.y.raw);
  visit("elevation", entity.position.elevation.raw);
  visit("motion", entity.motion);
  visit("jumps", entity.jumps);
  visit("spec", entity.spec);
}

void visit_fields(MaybeConst<EntityId> auto& id, auto&& visit) {
  visit("slot", id.slot);
  visit("generation", id.generation);
}

void visit_fields(MaybeConst<Motion> auto& motion, auto&& visit) {
  visit("remainder_x", motion.remainder.x.raw);
  visit("remainder_y", motion.remainder.y.raw);
  visit("last_axis", motion.last_axis);
  visit("facing", motion.facing);
}

void visit_fields(MaybeConst<EntitySpec> auto& spec, auto&& visit) {
  visit("width", spec.size.width);
  visit("height", spec.size.height);
  visit("kind", spec.kind);
  visit("solid", spec.solid);
  visit("edge_slide", spec.edge_slide);
  visit("bias", spec.bias);
  visit("slope_limit", spec.slope_limit);
  visit("lips", spec.lips.edges);
  visit("step_size", spec.step_size.raw);
}

void visit_fields(MaybeConst<EdgeLips> auto& lips, auto&& visit) {
  visit("low", lips.low);
  visit("high", lips.high);
}

void visit_fields(MaybeConst<Tile> auto& tile, auto&& visit) {
  visit("column", tile.cell.column);
  visit("row", tile.cell.row);
  visit("kind", tile.kind);
}

void visit_fields(MaybeConst<Arrival> auto& arrival, auto&& visit) {
  visit("entity", arrival.entity);
  visit("leads_to_x", arrival.leads_to.x);
  visit("leads_to_y", arrival.leads_to.y);
}

}  // namespace sidestep::sim
