#include <tuple>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {
namespace {

/// Whether a belt that is within the entity's reach has a hold on it.
bool grips(const Kernel& kernel, const Tile& tile, const Entity& entity, const Box& box) {
  const LiveTiles& tiles = live_tiles(kernel, tile.level);
  if (tile_geometry(kernel).has_heights()) return tiles.is_on_floor_of(tile, entity);
  if (!tile_geometry(kernel).is_side_view()) return true;

  // In side view, a belt that can be stood on moves only what stands on it. Any other is a current.
  const TileKind& kind = tiles.kind(tile.kind);
  const Box cell = tiles.box_of(tile.cell);
  std::optional<int> top = kind.one_way_top;
  if (!top && kind.no_entry.contains(Heading::kSouth)) top = 0;
  if (!kind.solid && !top) return overlaps(box, cell);
  const Box sole =
      shifted({box.left, box.bottom, box.right, box.bottom + 1}, {-cell.left, -cell.top});
  const Shape* slope = tiles.slope_of(kind);
  if (slope ? slope->count(sole) > 0 : top == sole.top) return true;
  if (const Shape* shape = tiles.shape_of(kind)) return shape->count(sole) > 0;
  return kind.solid && box.bottom == cell.top;
}

Belt& belt_for(std::vector<Belt>& belts, const Conveyor& conveyor) {
  const auto known = std::ranges::find(belts, conveyor, &Belt::conveyor);
  return known != belts.end() ? *known : belts.emplace_back(Belt{conveyor, 0, belts.size()});
}

/// Lists the belts under an entity: those that lead into a bend before those that lead out, and
/// otherwise the one that most of it is on first.
void find_belts(const Kernel& kernel, const Entity& entity, std::vector<Belt>& belts) {
  belts.clear();
  if (entity.container || is_fixture(kernel, entity)) return;

  const LiveTiles& tiles = live_tiles(kernel, entity.position.level);
  const auto conveyor_of = [&](TileKindId kind) {
    return std::get_if<Conveyor>(&tiles.kind(kind).behaviour);
  };
  const int sole = tile_geometry(kernel).is_side_view() ? 1 : 0;
  for_each_box(entity, [&](const Box& own) {
    const Box box{own.left, own.top, own.right, own.bottom + sole};
    tiles.for_each_in(box, [&](const Tile& tile) {
      ++kernel.work;
      const Conveyor* conveyor = conveyor_of(tile.kind);
      if (!conveyor || !grips(kernel, tile, entity, own)) return;
      belt_for(belts, *conveyor).cover += shared_area(box, tiles.box_of(tile.cell));

      const Point way = toward(conveyor->heading, 1);
      const Cell ahead{tile.cell.column + way.x, tile.cell.row + way.y};
      if (conveyor->speed <= Fixed{} || !overlaps(box, tiles.box_of(ahead))) return;
      const Conveyor* next = conveyor_of(tiles.at(ahead));
      if (next && axis_of(next->heading) != axis_of(conveyor->heading))
        belt_for(belts, *next).fed = true;
    });
  });
  // A rider that turned as soon as most of it could would hang further off after every bend.
  std::ranges::sort(belts, {},
                    [](const Belt& belt) { return std::tuple{belt.fed, -belt.cover, belt.order}; });
}

Conveyor choose_belt(const Kernel& kernel, const Entity& entity, const std::vector<Belt>& belts) {
  if (belts.empty()) return {};
  const Belt chief = belts[0];
  if (belts.size() == 1 || chief.conveyor.speed <= Fixed{}) return chief.conveyor;
  const LiveTiles& tiles = live_tiles(kernel, entity.position.level);
  // At a bend, the first belt may only press the rider against a wall.
  const bool walled =
      tiles.hits_wall(shifted(entity.box(), chief.conveyor.heading), entity.spec.mask);
  for (const auto& [belt, cover, order, fed] : belts) {
    if (belt.speed <= Fixed{} || belt.heading == opposite(chief.conveyor.heading)) continue;
    const bool is_queueing = fed && !chief.fed && cover < chief.cover && !walled;
    const int step = least_step(kernel, entity, belt.heading);
    if (!is_queueing && kernel.geometry->could_travel(entity, belt.heading, step)) return belt;
  }
  return chief.conveyor;
}

/// Gives the rider its push for this tick. A tile mover saves them up for a whole tile.
void convey(Kernel& kernel, Entity& entity, const Conveyor& belt) {
  const EntityId id = entity.id;
  const std::uint16_t waited = std::exchange(entity.motion.belt_ticks, 0);
  if (belt.speed <= Fixed{}) return;

  const Point way = toward(belt.heading, 1);
  if (!entity.spec.tile_mover) {
    slide(kernel, id, velocity_along(way, std::min(belt.speed, kTopSpeed)));
    return;
  }
  const Fixed tile = Fixed::from_pixels(least_step(kernel, entity, belt.heading));
  const std::uint16_t ticks = ticks_to_cover(tile, belt.speed);
  if (waited + 1 < ticks) {
    entity.motion.belt_ticks = waited + 1;
  } else if (slide(kernel, id, velocity_along(way, tile)).outcome == Outcome::kDone) {
    kernel.at(id).motion.glide_ticks = ticks;
  }
}

}  // namespace

void TileGeometry::run_conveyors() {
  if (!any_belts_) return;
  ranked_.clear();
  for (const Entity& entity : kernel_.entities) {
    find_belts(kernel_, entity, belts_);
    if (belts_.empty()) {
      kernel_.at(entity.id).motion.belt_ticks = 0;
      continue;
    }
    const Heading heading = belts_[0].conveyor.heading;
    const Span span = span_of(entity.box(), axis_of(heading));
    const int behind = sign_of(heading) > 0 ? -span.high : span.low;
    // By heading, and then from the front, so that none is held up for being older than the one
    // ahead.
    ranked_.push_back(
        {(static_cast<std::int64_t>(heading) << 32) + behind, entity.born, entity.id});
  }
  serve_by_rank(kernel_, kernel_.turns.conveyors, ranked_, [&](Entity& entity) {
    find_belts(kernel_, entity, belts_);
    const Conveyor belt = choose_belt(kernel_, entity, belts_);
    belt_is_pushing_ = true;
    convey(kernel_, entity, belt);
    belt_is_pushing_ = false;
  });
}

// A belt's push shoves nothing off a belt that goes another way.
std::int64_t TileGeometry::push_distance(const Entity& pushed, Heading heading,
                                         std::int64_t pixels) {
  if (!belt_is_pushing_) return pixels;
  find_belts(kernel_, pushed, belts_);
  return belts_.empty() || belts_[0].conveyor.heading == heading ? pixels : 0;
}

}  // namespace sidestep::sim
