#include "sim/tiles/tile_geometry.hpp"

#include <algorithm>
#include <cstdlib>

#include "sim/core/aim.hpp"
#include "sim/paths/terrain.hpp"
#include "sim/tiles/slides.hpp"

namespace sidestep::sim {
namespace {

/// Outside every map, with room left in an int for an entity and the tiles that it covers.
constexpr Fixed kFarthest = Fixed::from_pixels(std::int64_t{2} * kMaxPixel);

bool is_within(const Position& position, Fixed limit) {
  return position.x >= -limit && position.x <= limit && position.y >= -limit && position.y <= limit;
}

/// Only whole pixels of `by` count.
Position advanced(const Position& from, Offset by) {
  const auto along = [](Fixed start, Fixed distance) {
    return std::clamp(start + Fixed::from_pixels(distance.whole()), -kFarthest, kFarthest);
  };
  return {along(from.x, by.x), along(from.y, by.y), from.elevation, from.level};
}

/// Adds the request to the remainder, and takes the whole pixels out of that.
Leg start_leg(Axis axis, Fixed request, Fixed& remainder) {
  const std::int64_t total = remainder.raw + request.raw;
  remainder.raw = total % Fixed::kOne;
  return {heading_along(axis, request.raw > 0), std::abs(request.raw),
          std::abs(total / Fixed::kOne)};
}

/// An idle axis is asked about one pixel.
int reach_of(const Leg& leg) {
  if (leg.request == 0) return 0;
  const auto distance = std::clamp<std::int64_t>(leg.pixels, 1, Stepper::kStride);
  return sign_of(leg.heading) * static_cast<int>(distance);
}

Axis first_axis(const Entity& entity) {
  if (entity.spec.bias == Bias::kLastAxis) return entity.motion.last_axis;
  return entity.spec.bias == Bias::kHorizontal ? Axis::kHorizontal : Axis::kVertical;
}

/// Most slides are short and meet nothing, and then the order of their steps does not matter.
bool slide_in_the_open(Stepper& stepper, const Leg& x, const Leg& y) {
  return x.pixels <= Stepper::kStride && y.pixels <= Stepper::kStride &&
         stepper.glide_freely({sign_of(x.heading) * static_cast<int>(x.pixels),
                               sign_of(y.heading) * static_cast<int>(y.pixels)});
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
      least_tile_{game.levels[0].map->tile},
      triggers_{engine},
      conveyors_{engine, game} {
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
  // On any level, since a container may take it there.
  const std::int64_t columns = (spec.size.width + least_tile_.width - 2) / least_tile_.width + 1;
  const std::int64_t rows = (spec.size.height + least_tile_.height - 2) / least_tile_.height + 1;
  return columns * rows <= kMaxTilesPerEntity && is_within(position, kFarthest) &&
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
  place.elevation = position.elevation;
  return can_hold(spec, place) ? std::optional{place} : std::nullopt;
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
  Surroundings& surroundings = scratch_[0].surroundings;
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

MoveResult TileGeometry::slide(MoveRecord& move, Offset by) {
  Entity& entity = engine_.entities.at(move.mover.slot);
  const bool straight = (by.x == Fixed{}) != (by.y == Fixed{});
  if (straight) entity.motion.last_axis = by.x != Fixed{} ? Axis::kHorizontal : Axis::kVertical;
  if (entity.spec.tile_mover) {
    move.to = advanced(move.from, by);
    Stepper stepper{engine_, move, scratch_[move.depth], {}};
    return slide_on_the_grid(stepper, by);
  }

  Offset& remainder = entity.motion.remainder;
  move.to = advanced(move.from, {remainder.x + by.x, remainder.y + by.y});
  Leg x = start_leg(Axis::kHorizontal, by.x, remainder.x);
  Leg y = start_leg(Axis::kVertical, by.y, remainder.y);
  if (x.pixels + y.pixels == 0) return {Outcome::kDone};

  Stepper stepper{engine_, move, scratch_[move.depth], {reach_of(x), reach_of(y)}};
  if (slide_in_the_open(stepper, x, y)) return {Outcome::kDone, stepper.moved()};
  if (straight) {
    slide_straight(stepper, x.request != 0 ? x : y);
  } else if (first_axis(entity) == Axis::kHorizontal) {
    slide_diagonally(stepper, x, y);
  } else {
    slide_diagonally(stepper, y, x);
  }

  if (!move.cancelled) {
    // `entity` is stale if a notice spawned something.
    if (x.fell_short()) stepper.entity().motion.remainder.x = {};
    if (y.fell_short()) stepper.entity().motion.remainder.y = {};
  }
  return {x.fell_short() || y.fell_short() ? Outcome::kBlocked : Outcome::kDone, stepper.moved()};
}

MoveResult TileGeometry::jump(MoveRecord& move, const Position& to) {
  move.to = advanced(move.from, {to.x - move.from.x, to.y - move.from.y});
  move.to.elevation = to.elevation;
  move.to.level = to.level;
  Stepper stepper{engine_, move, scratch_[move.depth], {}};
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
  Stepper stepper{engine_, pretence, scratch_[0], {}};
  return !stepper.first_refusal(stepper.box(), heading, distance);
}

int TileGeometry::find_route(const Entity& entity, const PathGoal& goal, Route& route) {
  const MoveRecord pretence{.mover = entity.id, .from = entity.position};
  Stepper stepper{engine_, pretence, scratch_[0], {}};
  Terrain terrain{engine_, stepper, goal};
  return path_finder_.find(terrain, goal, route);
}

}  // namespace sidestep::sim
