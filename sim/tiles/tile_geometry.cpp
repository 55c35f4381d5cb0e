#include "sim/tiles/tile_geometry.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "sim/tiles/slides.hpp"

namespace sidestep::sim {
namespace {

/// Outside every map, with room left in an int for an entity and the tiles that it covers.
constexpr Fixed kFarthest = Fixed::from_pixels(std::int64_t{2} * kMaxPixel);
constexpr int kLongestSide = 1 << 24;

bool is_within(const Position& position, Fixed limit) {
  return position.x >= -limit && position.x <= limit && position.y >= -limit && position.y <= limit;
}

/// Only whole pixels of `by` count.
Position advanced(const Position& from, Offset by) {
  const auto along = [](Fixed start, Fixed distance) {
    return std::clamp(start + Fixed::from_pixels(distance.whole()), -kFarthest, kFarthest);
  };
  return {along(from.x, by.x), along(from.y, by.y), from.elevation};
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

}  // namespace

TileGeometry::TileGeometry(Engine& engine, std::shared_ptr<const TileMap> map)
    : engine_{engine}, tiles_{std::move(map)}, triggers_{tiles_} {}

bool TileGeometry::can_hold(Size size, const Position& position) const {
  if (std::min(size.width, size.height) <= 0 || std::max(size.width, size.height) > kLongestSide) {
    return false;
  }
  const Size tile = tiles_.map().tile;
  const std::int64_t columns = (size.width + tile.width - 2) / tile.width + 1;
  const std::int64_t rows = (size.height + tile.height - 2) / tile.height + 1;
  return columns * rows <= kMaxTilesPerEntity && is_within(position, kFarthest) &&
         position.x.raw % Fixed::kOne == 0 && position.y.raw % Fixed::kOne == 0;
}

std::optional<Position> TileGeometry::spawn_place(Size size, const Position& position) const {
  if (!is_within(position, Fixed::from_pixels(kMaxPixel))) return std::nullopt;
  Position place = position_of(pixel_of(position));
  place.elevation = position.elevation;
  return can_hold(size, place) ? std::optional{place} : std::nullopt;
}

void TileGeometry::record_overlaps(const Entity& entity, Ledger::Overlap change) {
  Surroundings& surroundings = scratch_[0].surroundings;
  surroundings.gather(engine_, entity, entity.box());
  for (const Nearby& nearby : surroundings.things()) {
    if (nearby.heard) engine_.record(entity, nearby.thing, change);
  }
}

bool TileGeometry::is_beyond_a_step(const EntitySpec& spec, Offset by) const {
  const auto exceeds = [&](Fixed distance, int tile) {
    return Fixed{std::abs(distance.raw)} > std::max(Fixed::from_pixels(tile), spec.step_size);
  };
  return exceeds(by.x, tiles_.map().tile.width) || exceeds(by.y, tiles_.map().tile.height);
}

MoveResult TileGeometry::slide(MoveRecord& move, Offset by) {
  Entity& entity = engine_.entities.at(move.mover.slot);
  Offset& remainder = entity.motion.remainder;
  move.to = advanced(move.from, {remainder.x + by.x, remainder.y + by.y});
  Leg x = start_leg(Axis::kHorizontal, by.x, remainder.x);
  Leg y = start_leg(Axis::kVertical, by.y, remainder.y);
  const bool straight = (x.request == 0) != (y.request == 0);
  if (straight) entity.motion.last_axis = x.request != 0 ? Axis::kHorizontal : Axis::kVertical;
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
  Stepper stepper{engine_, move, scratch_[move.depth], {}};
  const Step leap{stepper.box(), box_at(pixel_of(move.to), stepper.entity().spec.size)};
  if (!stepper.allows(leap)) {
    stepper.bump(leap);
    return {Outcome::kBlocked};
  }
  Entity& entity = stepper.entity();
  entity.position.elevation = to.elevation;
  entity.motion.remainder = {};
  ++entity.jumps;
  stepper.take(leap);
  return {Outcome::kDone, stepper.moved()};
}

void TileGeometry::run_trigger(Notice notice, EntityId mover, const Tile& tile) {
  if (is_trigger(tiles_.kind(tile.kind))) triggers_.run(*engine_.world, notice, mover, tile);
}

bool TileGeometry::set_tile(const Tile& tile) {
  if (!tiles_.is_possible(tile)) return false;
  const Tile old{tile.cell, tiles_.at(tile.cell)};
  if (old == tile) return true;
  if (!engine_.admit_change()) return false;
  tiles_.set(tile);

  const auto is_heard = [&](const Tile& which) {
    return engine_.of_tile(which.kind) || is_trigger(tiles_.kind(which.kind));
  };
  std::vector<std::pair<std::uint64_t, EntityId>> affected;
  engine_.grid.for_each_in(box_of(tile.cell, tiles_.map().tile),
                           [&](std::uint32_t slot, const Box&) {
                             const Entity& entity = engine_.entities.at(slot);
                             if (is_heard(old))
                               engine_.ledger.record(entity, old, Ledger::Overlap::kEnded);
                             if (is_heard(tile))
                               engine_.ledger.record(entity, tile, Ledger::Overlap::kBegan);
                             affected.emplace_back(entity.born, entity.id);
                           });
  std::ranges::sort(affected);
  for (const auto& [born, id] : affected) engine_.settle(id);
  return true;
}

void TileGeometry::save(WorldState& state) const {
  state.overlay.assign(tiles_.overlay().begin(), tiles_.overlay().end());
  state.arrivals = triggers_.arrivals();
}

bool TileGeometry::restore(const WorldState& state) {
  if (!tiles_.restore(state.overlay)) return false;
  triggers_.restore(state.arrivals);
  return true;
}

}  // namespace sidestep::sim
