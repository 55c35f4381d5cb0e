#include <span>
#include <tuple>

#include "sim/kernel/change.hpp"
#include "sim/kernel/state.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {
namespace {

/// Whether a new tile would raise more of those on its cell than one call can, as in a pile.
bool would_raise_too_many(const Kernel& kernel, const Tile& tile, std::span<const EntityId> ids) {
  const LiveTiles& level = live_tiles(kernel, tile.level);
  const Box cell = level.box_of(tile.cell);
  Work cost = 0;
  for (const EntityId id : ids) {
    const Entity& entity = kernel.at(id);
    const int floor =
        std::max(tile_floor_under(level.kind(tile.kind), cell, entity.box(), entity.spec.boxes),
                 level.highest_floor_under(entity.box(), entity.spec.boxes));
    cost += floor > whole_elevation(entity.position) ? kernel.work_of_overlaps(entity)
                                                     : kernel.work_of_tiles_under(entity);
    if (cost > kMaxWorkPerCall) return true;
  }
  return false;
}

}  // namespace

bool TileGeometry::is_possible(const Tile& tile) const {
  if (tile.level >= levels_.size()) return false;
  const TileMap& map = of_level(tile.level).map();
  return map.contains(tile.cell) && tile.kind < map.kinds.size();
}

void TileGeometry::raise_out_of_floor(Entity& entity) {
  const Position raised = above_floor(entity.spec, entity.position);
  if (raised == entity.position || is_platform(kernel_, entity)) return;
  kernel_.chain.cancel(entity.id);
  kernel_.relocate_and_record(entity, raised, {});
}

bool TileGeometry::set_tile(const Tile& tile) {
  if (!is_possible(tile)) return false;
  LiveTiles& level = levels_[tile.level];
  if (level.at(tile.cell) == tile.kind) return true;
  const Change change{kernel_, tile};
  const Tile old{tile.cell, level.at(tile.cell), tile.level};
  if (old == tile) return true;
  if (!change.admit()) return false;

  const std::vector<EntityId> affected = kernel_.entities_in(level.box_of(tile.cell), tile.level);
  if (heights_ && would_raise_too_many(kernel_, tile, affected)) {
    ++kernel_.refusals.changes;
    return false;
  }
  level.set(tile);
  for (const EntityId id : affected) {
    Entity& entity = kernel_.at(id);
    const auto is_heard = [&](const Tile& which) {
      return kernel_.rules.of_tile(which) || is_trigger(level.kind(which.kind)) ||
             kernel_.rules_of(entity).hears_ground();
    };
    if (is_heard(old)) kernel_.record(entity, old, Ledger::Overlap::kEnded);
    if (is_heard(tile)) kernel_.record(entity, tile, Ledger::Overlap::kBegan);
    raise_out_of_floor(entity);
  }
  for (const EntityId id : affected) kernel_.settle(id);
  return true;
}

std::vector<Tile> TileGeometry::take_changed_tiles() {
  std::vector<Tile> all;
  for (LiveTiles& level : levels_) level.take_changes().append_to(all);
  return all;
}

std::vector<Tile> TileGeometry::tile_overlay() const {
  std::vector<Tile> all;
  for (const LiveTiles& level : levels_) level.overlay().append_to(all);
  return all;
}

void TileGeometry::save(WorldState& state) const {
  state.overlay = tile_overlay();
  state.arrivals = arrivals_;
  state.awaiting_exit = awaiting_exit_;
}

bool TileGeometry::restore(const WorldState& state) {
  const auto order = [](const Tile& tile) {
    return std::tuple{tile.level, tile.cell.row, tile.cell.column};
  };
  const std::vector<Tile>& all = state.overlay;
  if (!state.sectors.empty() || !state.spent_lines.empty() ||
      !std::ranges::all_of(all, [&](const Tile& tile) { return is_possible(tile); }) ||
      std::ranges::adjacent_find(all, std::ranges::greater_equal{}, order) != all.end()) {
    return false;
  }
  for (LiveTiles& level : levels_) {
    level.restore(std::ranges::equal_range(all, level.level(), {}, &Tile::level));
  }
  arrivals_ = state.arrivals;
  awaiting_exit_ = state.awaiting_exit;
  return true;
}

}  // namespace sidestep::sim
