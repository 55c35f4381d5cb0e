#include "sim/tiles/plain_walls.hpp"

#include <climits>

#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {

inline bool PlainWalls::add(const Box& box) {
  if (count_ == kMost) return false;
  boxes_[count_++] = box;
  return true;
}

inline bool PlainWalls::add_tile(const Kernel& kernel, const Entity& mover, const Tile& tile) {
  const LiveTiles& tiles = live_tiles(kernel, tile.level);
  const TileKind& kind = tiles.kind(tile.kind);
  if (kernel.rules.of_tile(tile) || is_trigger(kind) ||
      (kind.no_entry.bits | kind.no_exit.bits) != 0 || kind.one_way_top || kind.ladder) {
    return false;
  }
  const bool earthly = mover.spec.solid || settles(kernel, mover.spec);
  const bool solid = kind.solid && earthly && (mover.spec.mask & kind.layers) != 0;
  if (!solid && tile.kind != kOutside) return true;
  return !kind.shape && add(tiles.box_of(tile.cell));
}

inline bool PlainWalls::add_entity(const Kernel& kernel, const Entity& mover, const Entity& other) {
  ++work_;
  if (!share_height(mover, other)) return true;
  const KindRules& own = kernel.rules_of(mover);
  const KindRules& rules = kernel.rules_of(other);
  if (own.is_heard_with(rules) || rules.may_refuse()) return false;
  if (!is_stopped_by(kernel, mover, other)) return true;
  work_ += kWorkOfSorting;
  return !rules.feels_bumps && !own.behaviour && !other.spec.one_way && other.spec.boxes.empty() &&
         add(other.box());
}

inline bool PlainWalls::add_tiles(const Kernel& kernel, const Entity& mover, const Box& area) {
  const LiveTiles& tiles = live_tiles(kernel, mover.position.level);
  if (!tiles.has_plain_ground() || kernel.rules.of_tile({.level = tiles.level()})) return false;
  bool plain = true;
  work_ += tiles.for_each_but_kind_0_in(
      area, [&](const Tile& tile) { plain &= add_tile(kernel, mover, tile); });
  return plain;
}

bool PlainWalls::gather(const Kernel& kernel, const Entity& mover, const Box& area) {
  const KindRules& own = kernel.rules_of(mover);
  if (tile_geometry(kernel).has_heights() || kernel.rules.any_area || own.hears_ground()) {
    return false;
  }
  prefetch_for_later_mover(kernel, mover);
  count_ = 0;
  work_ = 1;  // For the look at the mover itself.
  if (!add_tiles(kernel, mover, area)) return false;
  const auto is_not_plain = [&](std::uint32_t slot, const Box&) {
    return !add_entity(kernel, mover, kernel.entities.at(slot));
  };
  if (kernel.grids[mover.position.level].any_in(area, is_not_plain, mover.id.slot)) return false;
  return count_ == 0 || (mover.spec.boxes.empty() && !own.hears_as_mover(Notice::kBumped));
}

Span PlainWalls::extent_in(const Box& box, Axis axis) const {
  Span extent{INT_MAX, INT_MIN};
  for (const Box& wall : boxes()) {
    if (overlaps(wall, box)) extent = hull(extent, span_of(wall, axis));
  }
  return extent;
}

}  // namespace sidestep::sim
