#include "sim/sectors/room/sector_geometry.hpp"

#include "sim/kernel/work_queue.hpp"
#include "sim/sectors/room/probe.hpp"
#include "sim/sectors/room/specials.hpp"

namespace sidestep::sim {
namespace {

/// What leaves as much speed after a second as 29/32 does in each of 35 tics.
Fixed friction_at(int tick_rate) {
  constexpr int kBits = 30;
  const auto power = [](std::int64_t fraction, int times) {
    std::int64_t product = std::int64_t{1} << kBits;
    while (times-- > 0) product = product * fraction >> Fixed::kFractionBits;
    return product;
  };
  const std::int64_t after_a_second = power(Fixed::kOne * 29 / 32, kTicsPerSecond);
  std::int64_t fraction = 0;
  for (std::int64_t bit = Fixed::kOne / 2; bit > 0; bit /= 2) {
    if (power(fraction + bit, tick_rate) <= after_a_second) fraction += bit;
  }
  return {fraction};
}

Fixed slowed(Fixed speed, Fixed friction) {
  const std::int64_t left = speed.raw * friction.raw / Fixed::kOne;
  return {magnitude(left) < Fixed::kOne / 64 ? 0 : left};
}

}  // namespace

SectorGeometry::SectorGeometry(Kernel& kernel, const Game& game)
    : Geometry{game}, kernel_{kernel}, live_{game}, friction_{friction_at(game.tick_rate)} {}

bool SectorGeometry::can_hold(const EntitySpec& spec, const Position& position, EntityId) const {
  return sectors_can_hold(*kernel_.game, spec, position);
}

std::optional<Position> SectorGeometry::spawn_place(const EntitySpec& spec,
                                                    const Position& position) const {
  if (!can_hold(spec, position, {})) return std::nullopt;
  Position place = position;
  place.elevation = std::max(place.elevation, floor_under(spec, position));
  return place;
}

Fixed SectorGeometry::floor_under(const EntitySpec& spec, const Position& position) const {
  if (!can_hold(spec, position, {})) return {};
  const Entity visitor{.position = position, .spec = spec};
  Probe probe{kernel_, visitor, Probe::Sees::kWalls};
  const sectors::Place& place = probe.here();
  return place.sector == sectors::kNoSector ? Fixed{} : place.floor;
}

void SectorGeometry::record_overlaps(const Entity& entity, Ledger::Overlap change) {
  list_met(kernel_, entity, entity.position, entity.container, met_);
  for (const Met& met : met_) {
    if (met.heard) kernel_.record(entity, met.thing, change);
  }
}

void SectorGeometry::shift(Entity& entity, const Position& to) {
  list_met(kernel_, entity, entity.position, entity.container, met_before_);
  entity.position = to;
  kernel_.grids[to.level].move(entity.id.slot, entity.box());
  kernel_.carry_contents(entity);
  list_met(kernel_, entity, to, entity.container, met_);
  const auto record_missing = [&](const auto& all, const auto& from, Ledger::Overlap change) {
    for (const Met& met : all) {
      if (met.heard && !is_among(kernel_, from, met.thing))
        kernel_.record(entity, met.thing, change);
    }
  };
  record_missing(met_before_, met_, Ledger::Overlap::kEnded);
  record_missing(met_, met_before_, Ledger::Overlap::kBegan);
}

bool SectorGeometry::could_travel(const Entity& entity, Heading heading, int distance) {
  Probe probe{kernel_, entity, Probe::Sees::kWallsAndBodies};
  const Point by = toward(heading, distance);
  const sectors::Body& body = probe.body();
  return probe.walk(body.at, body.z, body.at + sectors::units(by.x, -by.y)).has_value();
}

Contacts SectorGeometry::sense(const Entity& entity, int wall_reach) const {
  if (entity.container) return {.floor = true};
  Probe probe{kernel_, entity, Probe::Sees::kWallsAndBodies};
  const sectors::Place& place = probe.here();
  Contacts contacts{.floor = entity.position.elevation <= place.floor,
                    .ceiling = top_of(entity) >= place.ceiling};
  if (contacts.floor && place.floor_body) {
    contacts.standing_on = place.floor_body;
    contacts.one_way = kernel_.at(place.floor_body).spec.one_way;
  }
  // Finding walls costs most of all.
  if (wall_reach <= 0) return contacts;
  const int reach = std::min(wall_reach, entity.spec.size.width);
  for (const Heading side : {Heading::kNorth, Heading::kSouth, Heading::kEast, Heading::kWest}) {
    const auto is_blocked_within = [&](int distance) {
      const Point by = toward(side, distance);
      return probe.try_by(sectors::units(by.x, -by.y)).blocked.has_value();
    };
    if (!is_blocked_within(reach)) continue;
    contacts.near_walls.add(side);
    if (is_blocked_within(1)) contacts.walls.add(side);
  }
  return contacts;
}

void SectorGeometry::move_solids() {
  moving_.clear();
  for (const SectorState& state : live_.overlay()) {
    if (state.move) moving_.push_back(state.sector);
  }
  WorkQueue planes{kernel_, kernel_.turns.planes, 4 * kUsualBudget};
  for (std::size_t place = 0; place < moving_.size(); ++place) {
    planes.serve(place, nullptr, [&] { move_plane_one_tick(moving_[place]); });
  }

  fallers_.clear();
  for (const Entity& entity : kernel_.entities) {
    if (entity.spec.falls && !kernel_.game->tuning_of(entity.spec.kind))
      fallers_.push_back(entity.id);
  }
  WorkQueue falls{kernel_, kernel_.turns.falls};
  for (const EntityId id : fallers_) {
    if (!kernel_.entities.alive(id) || kernel_.at(id).container) continue;
    falls.serve(kernel_.at(id), [&] { run_fall(id); });
  }
}

void SectorGeometry::run_fall(EntityId id) {
  const Game& game = *kernel_.game;
  const Entity& entity = kernel_.at(id);
  const bool on_floor = sense(entity, 0).floor;
  const Velocity before = entity.motion.velocity;
  Velocity velocity = before;
  if (on_floor && velocity == Velocity{}) return;
  if (!on_floor) velocity.up = std::max(velocity.up - game.gravity, -game.fall_speed);

  const Travelled travelled = travel(id, {velocity, Gait::kAir});
  if (travelled.outcome != Outcome::kDone && travelled.outcome != Outcome::kBlocked) return;
  // A notice may have given it a new velocity, as a spring does.
  if (kernel_.at(id).motion.velocity != before) return;
  Velocity left = travelled.left;
  if (left.x != velocity.x || left.y != velocity.y) left.x = left.y = {};
  if (on_floor) left = {slowed(left.x, friction_), slowed(left.y, friction_), left.up};
  kernel_.at(id).motion.velocity = left;
}

}  // namespace sidestep::sim
