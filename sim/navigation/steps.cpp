#include "sim/navigation/steps.hpp"

#include <cstdlib>
#include <vector>

#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/kernel/solidity.hpp"

namespace sidestep::sim {
namespace {

using Aim = Course::Aim;

constexpr Point gap_between(Point from, Point to) { return {to.x - from.x, to.y - from.y}; }

/// Along one axis and then the other.
constexpr std::int64_t pixels_between(Point a, Point b) {
  return magnitude(b.x - a.x) + magnitude(b.y - a.y);
}

constexpr Facing turned(Facing facing, int eighths) {
  return static_cast<Facing>((static_cast<int>(facing) + eighths + 8) % 8);
}

Point pixel_near(const Position& place) {
  constexpr Fixed kLimit = Fixed::from_pixels(kMaxPixel);
  return pixel_of({std::clamp(place.x, -kLimit, kLimit), std::clamp(place.y, -kLimit, kLimit)});
}

Fixed length_of_step(Size tile) { return Fixed::from_pixels(std::min(tile.width, tile.height)); }

Fixed speed_for(const Entity& mover, Fixed speed, Size tile) {
  if (speed <= Fixed{}) speed = speed_of(mover.spec);
  if (speed <= Fixed{}) speed = length_of_step(tile);
  return std::min(speed, kTopSpeed);
}

/// Whether a way to a target must keep to the floor. A character that swims can leave it.
bool goes_on_foot(const Kernel& kernel, const Entity& mover) {
  if (!walks_on_floors(kernel, mover.spec)) return false;
  if (!kernel.game->tuning_of(mover.spec.kind)) return kernel.game->gravity > Fixed{};
  return !kernel.geometry->kind_under(centre_of(mover.box()), mover.position.level).water;
}

/// Works out one step's slide, and makes it.
class Strider {
 public:
  Strider(Kernel& kernel, const Entity& mover, Fixed speed)
      : kernel_{kernel},
        mover_{mover},
        tile_{kernel.geometry->cell_size(mover.position.level)},
        speed_{speed_for(mover, speed, tile_)} {}

  MoveResult along(Point way) {
    if (mover_.spec.tile_mover) return by_tile(way);
    way = snapped(way);
    if (std::abs(way.x) == std::abs(way.y)) line_up(kernel_, mover_.id, way);
    return slide(velocity_along(way, speed_), way);
  }

  /// A path is clear only along its own line, so its steps are not snapped to an axis.
  MoveResult towards(Point origin, bool snap) {
    const Point gap = gap_between(pixel_of(mover_.position), origin);
    if (gap == Point{}) return {Outcome::kDone};
    if (mover_.spec.tile_mover) return by_tile(gap);
    if (goes_on_foot(kernel_, mover_)) {
      if (gap.x != 0) return along_the_floor(gap.x);
      // A slide would follow a slope downhill, away from where it is going.
      if (is_held_up()) return {Outcome::kBlocked};
      if (gap.y < 0) return {Outcome::kDone};
    }

    Offset by = velocity_along(gap, speed_);
    const auto reaches = [](Fixed distance, int end) {
      return magnitude(distance.whole()) >= magnitude(end);
    };
    const bool arrives = reaches(by.x, gap.x) && reaches(by.y, gap.y);
    if (!arrives && snap) by = velocity_along(snapped(gap), speed_);
    if (!arrives && std::abs(gap.x) == std::abs(gap.y)) line_up(kernel_, mover_.id, gap);
    const Offset whole_way = all_of(gap);
    if (reaches(by.x, gap.x)) by.x = whole_way.x;
    if (reaches(by.y, gap.y)) by.y = whole_way.y;
    return slide(by, gap);
  }

  /// Turns aside as little as it must, and never towards the danger.
  MoveResult away_from(Point origin) {
    Point way = gap_between(origin, pixel_of(mover_.position));
    if (way == Point{}) way = way_of(mover_.motion.facing);
    const Facing ahead = facing_of(way);
    if (is_open(ahead)) return along(way);

    const Point unit = way_of(ahead);
    const int side = std::int64_t{unit.x} * way.y >= std::int64_t{unit.y} * way.x ? 1 : -1;
    for (const int eighths : {side, -side, 2 * side, -2 * side}) {
      const Facing facing = turned(ahead, eighths);
      const Point aside = way_of(facing);
      const bool gains = std::int64_t{aside.x} * way.x + std::int64_t{aside.y} * way.y >= 0;
      if (gains && is_open(facing)) return along(aside);
    }
    return along(way);
  }

 private:
  MoveResult slide(Offset by, Point way) { return slide_along(kernel_, mover_.id, by, way); }

  [[nodiscard]] Offset all_of(Point gap) const {
    // A nested move starts with no remainder.
    const bool nested = kernel_.chain.is_moving(mover_.id);
    return exactly(gap, nested ? Offset{} : mover_.motion.remainder);
  }

  [[nodiscard]] bool is_held_up() const {
    return !kernel_.geometry->could_travel(mover_, Heading::kSouth, 1);
  }

  /// A stride, since a slide has no use of stairs, and gravity would undo its way up a slope.
  MoveResult along_the_floor(int gap) {
    const EntityId id = mover_.id;
    const Point from = pixel_of(mover_.position);
    const Fixed by =
        speed_.whole() >= magnitude(gap) ? all_of({gap, 0}).x : velocity_along({gap, 0}, speed_).x;
    const Outcome outcome =
        kernel_.geometry->travel(id, {.step = {by, {}, {}}, .facing = facing_of({gap, 0})}).outcome;
    if (!kernel_.entities.alive(id)) return {outcome};
    // A teleporter on the way may have taken it further than its own steps did.
    const int across = std::abs(pixel_of(kernel_.at(id).position).x - from.x);
    return {outcome, static_cast<int>(std::min<std::int64_t>(across, magnitude(by.whole()) + 1))};
  }

  MoveResult by_tile(Point way) {
    const Point unit = way_of(facing_of(way));
    return slide(pixels(unit.x * tile_.width, unit.y * tile_.height), way);
  }

  bool is_open(Facing facing) {
    const auto is_open_along = [&](Axis axis, int way) {
      const Heading heading = heading_along(axis, way > 0);
      const int distance = mover_.spec.tile_mover ? side_along(tile_, heading) : 1;
      return way == 0 || kernel_.geometry->could_travel(mover_, heading, distance);
    };
    const Point way = way_of(facing);
    return is_open_along(Axis::kHorizontal, way.x) && is_open_along(Axis::kVertical, way.y);
  }

  Kernel& kernel_;
  const Entity& mover_;
  Size tile_;
  Fixed speed_;
};

MoveResult stride(Kernel& kernel, Strider& strider, const Course& course, Point goal,
                  const Route& route) {
  switch (course.aim) {
    case Aim::kAlong:
      return strider.along(way_of(course.direction));
    case Aim::kRandom:
      return strider.along(way_of(static_cast<Facing>(kernel.random.below(8))));
    case Aim::kTowards:
      return strider.towards(goal, true);
    case Aim::kAway:
      return strider.away_from(goal);
    case Aim::kTo:
      break;
  }
  if (!route.turns.empty()) return strider.towards(route.turns.back(), false);
  return route.arrives ? strider.towards(goal, false) : MoveResult{Outcome::kBlocked};
}

}  // namespace

bool is_valid(const Course& course) {
  return course.aim <= Aim::kRandom && course.direction <= Facing::kNorthWest;
}

Bearing bearing_of(const Kernel& kernel, const Entity& mover, const Course& course) {
  using enum Bearing::State;
  if (course.aim == Aim::kAlong || course.aim == Aim::kRandom) return {};

  Bearing bearing;
  Position end;
  Box target_box;
  if (const auto* id = std::get_if<EntityId>(&course.target)) {
    if (!kernel.entities.alive(*id)) return {kTargetGone};
    const Entity& target = kernel.outermost(kernel.at(*id));
    target_box = target.box();
    end = position_of(clamped(origin_around(mover.spec, centre_of(target_box))),
                      target.position.level);
    bearing.goal.target = target.id;
  } else {
    const Position& place = *std::get_if<Position>(&course.target);
    end = position_of(pixel_near(place), place.level);
    target_box = box_for(mover.spec, end);
  }
  if (end.level != mover.position.level || mover.container) {
    return {course.aim == Aim::kAway && !mover.container ? kThere : kOutOfReach};
  }
  // A goal that is level with any part of its body is not worth leaving the floor for.
  const int level_with = centre_of(target_box).y;
  const Span level = bearing.goal.target ? Span{target_box.top + 1, target_box.bottom - 1}
                                         : Span{level_with, level_with};
  if (mover.box().top <= level.high && level.low <= mover.box().bottom &&
      walks_on_floors(kernel, mover.spec)) {
    end.y = mover.position.y;
  }
  bearing.goal.origin = pixel_of(kernel.geometry->nearest_place(mover.spec, end));

  const int distance =
      tiles_between(mover.box(), target_box, kernel.geometry->cell_size(end.level));
  const bool there = course.aim == Aim::kAway ? distance > course.range
                                              : bearing.goal.origin == pixel_of(mover.position) ||
                                                    (course.aim == Aim::kTo && course.range > 0 &&
                                                     distance <= course.range);
  if (there) bearing.state = kThere;
  return bearing;
}

bool needs_route(const Kernel& kernel, const Entity& mover, const Bearing& bearing,
                 const Route& route) {
  const Size tile = kernel.geometry->cell_size(mover.position.level);
  const Point drift = gap_between(route.goal, bearing.goal.origin);
  return std::abs(drift.x) >= tile.width || std::abs(drift.y) >= tile.height ||
         (route.turns.empty() && !route.arrives);
}

void adapt_route(const Kernel& kernel, const Entity& mover, const Course& course, Route& route) {
  const Size tile = kernel.geometry->cell_size(mover.position.level);
  const Point here = pixel_of(mover.position);
  std::vector<Point>& turns = route.turns;
  const auto is_close = [&](Point origin) {
    const Point gap = gap_between(origin, route.goal);
    return std::abs(gap.x) < tile.width + std::max(tile.width, mover.spec.size.width) / 2 &&
           std::abs(gap.y) < tile.height + std::max(tile.height, mover.spec.size.height) / 2;
  };
  const Point end = turns.empty() ? here : turns.front();
  if (!route.arrives && std::holds_alternative<Position>(course.target) && is_close(end)) {
    route.arrives = true;
    // Or one that is stuck would keep going back to where the route ends.
    if (pixels_between(here, route.goal) <= pixels_between(end, route.goal)) turns.clear();
  }
  if (!goes_on_foot(kernel, mover)) return;
  // The route may start by backing off, to rise over a stair or a slope that feet simply go up.
  while (!turns.empty() && turns.back().y <= here.y &&
         std::abs(turns.back().x - here.x) < tile.width) {
    turns.pop_back();
  }
}

bool is_at_turn(Kernel& kernel, const Entity& mover, Point turn) {
  const Point here = pixel_of(mover.position);
  if (here == turn) return true;
  return here.x == turn.x && goes_on_foot(kernel, mover) &&
         (turn.y < here.y || !kernel.geometry->could_travel(mover, Heading::kSouth, 1));
}

MoveResult take_step(Kernel& kernel, const Entity& mover, const Course& course,
                     const Bearing& bearing, const Route& route, Fixed speed, int least_ticks) {
  if (bearing.state == Bearing::State::kThere) return {Outcome::kDone};
  if (bearing.state == Bearing::State::kOutOfReach) return {Outcome::kBlocked};
  if (bearing.state == Bearing::State::kTargetGone) return {Outcome::kRefused};

  const EntityId id = mover.id;
  Strider strider{kernel, mover, speed};
  const int glide =
      mover.spec.tile_mover ? std::max(ticks_per_tile(kernel, mover, speed), least_ticks) : 0;
  const MoveResult result = stride(kernel, strider, course, bearing.goal.origin, route);
  if (glide > 0 && result.moved > 0 && result.outcome != Outcome::kCancelled) {
    kernel.at(id).motion.glide_ticks = static_cast<std::uint16_t>(std::min<int>(glide, UINT16_MAX));
  }
  return result;
}

Fixed paced_speed(const Kernel& kernel, const Entity& mover, Fixed speed) {
  if (!kernel.has_paces) return speed;
  const Fixed usual = speed_for(mover, speed, kernel.geometry->cell_size(mover.position.level));
  // A speed of 0 would stand for the mover's own.
  return {std::max<std::int64_t>(
      usual.raw * kernel.geometry->sense(mover, 0).pace.raw / Fixed::kOne, 1)};
}

int ticks_per_tile(const Kernel& kernel, const Entity& mover, Fixed speed) {
  const Size tile = kernel.geometry->cell_size(mover.position.level);
  return ticks_to_cover(length_of_step(tile), speed_for(mover, speed, tile));
}

}  // namespace sidestep::sim
