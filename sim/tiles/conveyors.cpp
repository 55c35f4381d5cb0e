#include "sim/tiles/conveyors.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/kernel/work_queue.hpp"
#include "sim/tiles/floors.hpp"
#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {

Conveyors::Conveyors(Kernel& kernel, const Game& game) : kernel_{kernel} {
  for (const Level& level : game.levels) {
    for (const TileKind& kind : level.map->kinds) {
      any_ |= std::holds_alternative<Conveyor>(kind.behaviour);
    }
  }
}

void Conveyors::run() {
  if (!any_) return;
  riders_.clear();
  for (const Entity& entity : kernel_.entities) {
    find_belts(entity);
    if (belts_.empty()) {
      kernel_.at(entity.id).motion.belt_ticks = 0;
      continue;
    }
    const Heading heading = belts_[0].conveyor.heading;
    const Span span = span_of(entity.box(), axis_of(heading));
    riders_.push_back(
        {heading, sign_of(heading) > 0 ? -span.high : span.low, entity.born, entity.id});
  }
  // The front of a queue goes first, so that none is held up for being older than the one ahead.
  std::ranges::sort(riders_);
  WorkQueue queue{kernel_, kernel_.turns.conveyors};
  for (std::size_t place = 0; place < riders_.size(); ++place) {
    const EntityId id = riders_[place].id;
    queue.serve(place, kernel_.entities.find(id), [&] { convey(id); });
  }
}

void Conveyors::convey(EntityId id) {
  if (!kernel_.entities.alive(id)) return;
  Entity& entity = kernel_.at(id);
  const Conveyor belt = choose_belt(entity);
  const std::uint16_t waited = std::exchange(entity.motion.belt_ticks, 0);
  if (belt.speed <= Fixed{}) return;

  const Point way = toward(belt.heading, 1);
  if (!entity.spec.tile_mover) {
    carry(id, velocity_along(way, std::min(belt.speed, kTopSpeed)));
    return;
  }
  const Fixed tile = Fixed::from_pixels(least_step(entity, belt.heading));
  const std::uint16_t ticks = ticks_to_cover(tile, belt.speed);
  if (waited + 1 < ticks) {
    entity.motion.belt_ticks = waited + 1;
  } else if (carry(id, velocity_along(way, tile)) == Outcome::kDone) {
    kernel_.at(id).motion.glide_ticks = ticks;
  }
}

Outcome Conveyors::carry(EntityId id, Offset by) {
  const bool was_pushing = std::exchange(pushing_, true);
  const Outcome outcome = slide(kernel_, id, by).outcome;
  pushing_ = was_pushing;
  return outcome;
}

bool Conveyors::would_derail(const Entity& entity, Heading heading) {
  if (!pushing_) return false;
  find_belts(entity);
  return !belts_.empty() && belts_[0].conveyor.heading != heading;
}

Conveyors::Belt& Conveyors::belt_for(const Conveyor& conveyor) {
  const auto known = std::ranges::find(belts_, conveyor, &Belt::conveyor);
  return known != belts_.end() ? *known : belts_.emplace_back(Belt{conveyor, 0, belts_.size()});
}

bool Conveyors::grips(const Tile& tile, const Entity& entity, const Box& box) const {
  const LiveTiles& tiles = live_tiles(kernel_, tile.level);
  if (tile_geometry(kernel_).has_heights()) return is_on_floor_of(tiles, tile, entity);
  if (!tile_geometry(kernel_).is_side_view()) return true;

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

void Conveyors::find_belts(const Entity& entity) {
  belts_.clear();
  if (entity.container || is_fixture(kernel_, entity)) return;

  const LiveTiles& tiles = live_tiles(kernel_, entity.position.level);
  const auto conveyor_of = [&](TileKindId kind) {
    return std::get_if<Conveyor>(&tiles.kind(kind).behaviour);
  };
  const int sole = tile_geometry(kernel_).is_side_view() ? 1 : 0;
  for_each_box(entity, [&](const Box& own) {
    const Box box{own.left, own.top, own.right, own.bottom + sole};
    tiles.for_each_in(box, [&](const Tile& tile) {
      ++kernel_.work;
      const Conveyor* conveyor = conveyor_of(tile.kind);
      if (!conveyor || !grips(tile, entity, own)) return;
      belt_for(*conveyor).cover += shared_area(box, tiles.box_of(tile.cell));

      const Point way = toward(conveyor->heading, 1);
      const Cell ahead{tile.cell.column + way.x, tile.cell.row + way.y};
      if (conveyor->speed <= Fixed{} || !overlaps(box, tiles.box_of(ahead))) return;
      const Conveyor* next = conveyor_of(tiles.at(ahead));
      if (next && axis_of(next->heading) != axis_of(conveyor->heading)) belt_for(*next).fed = true;
    });
  });
  // A rider that turned as soon as most of it could would hang further off after every bend.
  std::ranges::sort(belts_, {},
                    [](const Belt& belt) { return std::tuple{belt.fed, -belt.cover, belt.order}; });
}

Conveyor Conveyors::choose_belt(const Entity& entity) {
  find_belts(entity);
  if (belts_.empty()) return {};
  const Belt chief = belts_[0];
  if (belts_.size() == 1 || chief.conveyor.speed <= Fixed{}) return chief.conveyor;
  const LiveTiles& tiles = live_tiles(kernel_, entity.position.level);
  // At a bend, the first belt may only press the rider against a wall.
  const bool walled =
      tiles.hits_wall(shifted(entity.box(), chief.conveyor.heading), entity.spec.mask);
  for (const auto& [belt, cover, order, fed] : belts_) {
    if (belt.speed <= Fixed{} || belt.heading == opposite(chief.conveyor.heading)) continue;
    const bool is_queueing = fed && !chief.fed && cover < chief.cover && !walled;
    const int step = least_step(entity, belt.heading);
    if (!is_queueing && kernel_.geometry->could_travel(entity, belt.heading, step)) return belt;
  }
  return chief.conveyor;
}

int Conveyors::least_step(const Entity& entity, Heading heading) const {
  if (!entity.spec.tile_mover) return 1;
  return side_along(kernel_.geometry->cell_size(entity.position.level), heading);
}

}  // namespace sidestep::sim
