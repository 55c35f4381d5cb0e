#include "sim/tiles/tile_geometry.hpp"

#include <algorithm>
#include <cstdlib>

#include "sim/core/aim.hpp"
#include "sim/paths/terrain.hpp"
#include "sim/tiles/slides.hpp"

namespace sidestep::sim {
namespace {

bool is_within(const Position& position, Fixed limit) {
  return position.x >= -limit && position.x <= limit && position.y >= -limit && position.y <= limit;
}

MoveResult slide_on_the_grid(Stepper& stepper, Offset by) {
  Entity& entity = stepper.entity();
  Fixed none;
  Leg x = start_leg(Axis::kHorizontal, by.x, none);
  Leg y = start_leg(Axis::kVertical, by.y, none);
  const Fixed speed = speed_of(entity.spec);
  if (first_axis(entity) == Axis::kHorizontal) {
    slide_by_tiles(stepper, x, y);
  } else {
    slide_by_tiles(stepper, y, x);
  }
  if (!stepper.cancelled() && stepper.moved() > 0) {
    stepper.entity().motion.glide_ticks =
        ticks_to_cover(Fixed::from_pixels(stepper.moved()), speed);
  }
  return {x.fell_short() || y.fell_short() ? Outcome::kBlocked : Outcome::kDone, stepper.moved()};
}

}  // namespace

TileGeometry::TileGeometry(Engine& engine, const Game& game)
    : engine_{engine},
      side_view_{game.kind == WorldKind::kSideView},
      heights_{game.kind == WorldKind::kIsometric},
      least_tile_{game.levels[0].map->tile},
      triggers_{engine},
      conveyors_{engine, game},
      platforms_{engine, game} {
  levels_.reserve(game.levels.size());
  for (const Level& level : game.levels) {
    levels_.emplace_back(*level.map, static_cast<LevelId>(levels_.size()));
    least_tile_ = {std::min(least_tile_.width, level.map->tile.width),
                   std::min(least_tile_.height, level.map->tile.height)};
  }
}

bool TileGeometry::can_hold(const EntitySpec& spec, const Position& position,
                            EntityId container) const {
  if (!is_valid(spec) || position.level >= levels_.size()) return false;
  if (spec.tile_mover && !container && !is_on_grid(position)) return false;
  if (heights_ && position.elevation != Fixed::from_pixels(whole_elevation(position))) return false;
  // On any level, since a container may take it there.
  const std::int64_t columns = (spec.size.width + least_tile_.width - 2) / least_tile_.width + 1;
  const std::int64_t rows = (spec.size.height + least_tile_.height - 2) / least_tile_.height + 1;
  return columns * rows <= kMaxTilesPerEntity && is_within(position, kFarthestOnTiles) &&
         position.x.raw % Fixed::kOne == 0 && position.y.raw % Fixed::kOne == 0;
}

bool TileGeometry::is_on_grid(const Position& position) const {
  const Size tile = tile_size(position.level);
  return position.x.raw % Fixed::from_pixels(tile.width).raw == 0 &&
         position.y.raw % Fixed::from_pixels(tile.height).raw == 0;
}

std::optional<Position> TileGeometry::spawn_place(const EntitySpec& spec,
                                                  const Position& position) const {
  if (!is_within(position, Fixed::from_pixels(kMaxPixel))) return std::nullopt;
  Position place = position_of(pixel_of(position), position.level);
  place.elevation = heights_ ? Fixed::from_pixels(whole_elevation(position)) : position.elevation;
  return can_hold(spec, place) ? std::optional{above_floor(spec, place)} : std::nullopt;
}

Position TileGeometry::nearest_place(const EntitySpec& spec, const Position& position) const {
  if (!spec.tile_mover) return position;
  const Size tile = tile_size(position.level);
  const Point pixel = pixel_of(position);
  const Box cell = box_of(
      cell_of({pixel.x + (tile.width - 1) / 2, pixel.y + (tile.height - 1) / 2}, tile), tile);
  return {Fixed::from_pixels(cell.left), Fixed::from_pixels(cell.top), position.elevation,
          position.level};
}

void TileGeometry::record_overlaps(const Entity& entity, Ledger::Overlap change) {
  Surroundings& surroundings = scratch_at(0).surroundings;
  surroundings.gather_own(engine_, entity);
  for (const Nearby& nearby : surroundings.things()) {
    if (nearby.heard) engine_.record(entity, nearby.thing, change);
  }
}

bool TileGeometry::can_jump(const Entity& entity, const Position& to) const {
  return to.level < levels_.size() && (!entity.spec.tile_mover || is_on_grid(to));
}

bool TileGeometry::is_beyond_a_step(const Entity& entity, Offset by) const {
  const auto exceeds = [&](Fixed distance, int side) {
    return Fixed{std::abs(distance.raw)} >
           std::max(Fixed::from_pixels(side), entity.spec.step_size);
  };
  const Size tile = tile_size(entity.position.level);
  return exceeds(by.x, tile.width) || exceeds(by.y, tile.height);
}

MoveResult TileGeometry::slide(MoveRecord& move, Offset by, std::optional<Axis> lip_axis) {
  Entity& entity = engine_.entities.at(move.mover.slot);
  if (entity.spec.tile_mover) {
    if ((by.x == Fixed{}) != (by.y == Fixed{})) {
      entity.motion.last_axis = by.x != Fixed{} ? Axis::kHorizontal : Axis::kVertical;
    }
    move.to = advanced(move.from, by);
    Stepper stepper{engine_, move, scratch_at(move.depth), {}};
    return slide_on_the_grid(stepper, by);
  }

  Legs legs = start_legs(entity, move, by, lip_axis);
  if (!legs.any_pixels()) return {Outcome::kDone};
  Stepper stepper{engine_, move, scratch_at(move.depth), legs.reach()};
  slide_legs(stepper, legs);
  const bool blocked = legs.x.fell_short() || legs.y.fell_short();
  return {blocked ? Outcome::kBlocked : Outcome::kDone, stepper.moved()};
}

MoveResult TileGeometry::jump(MoveRecord& move, const Position& to) {
  move.to = advanced(move.from, {to.x - move.from.x, to.y - move.from.y});
  move.to.elevation = to.elevation;
  move.to.level = to.level;
  if (!move.to_container) move.to = above_floor(engine_.entities.at(move.mover.slot).spec, move.to);
  Stepper stepper{engine_, move, scratch_at(move.depth), {}};
  const Step leap{stepper.box(), box_for(stepper.entity().spec, move.to)};
  if (!stepper.allows(leap)) {
    stepper.bump(leap);
    return {Outcome::kBlocked};
  }
  stepper.record(leap);
  engine_.relocate(stepper.entity(), move.to, move.to_container);
  engine_.settle(move.mover);
  return {Outcome::kDone,
          std::max(std::abs(leap.to.left - leap.from.left), std::abs(leap.to.top - leap.from.top))};
}

bool TileGeometry::could_travel(const Entity& entity, Heading heading, int distance) {
  const MoveRecord pretence{.mover = entity.id, .from = entity.position};
  Stepper stepper{engine_, pretence, scratch_at(0), {}};
  return !stepper.first_refusal(stepper.box(), heading, distance);
}

int TileGeometry::find_route(const Entity& entity, const PathGoal& goal, Route& route) {
  const MoveRecord pretence{.mover = entity.id, .from = entity.position};
  Stepper stepper{engine_, pretence, scratch_at(0), {}};
  Terrain terrain{engine_, stepper, goal};
  const int places = path_finder_.find(terrain, goal, route);
  engine_.work += kWorkPerPlace * places;
  return places;
}

}  // namespace sidestep::sim
