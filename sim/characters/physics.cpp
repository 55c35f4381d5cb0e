#include "sim/characters/physics.hpp"

#include "sim/core/aim.hpp"
#include "sim/core/boxes.hpp"

namespace sidestep::sim {
namespace {

/// A speed, followed through one tick.
struct Arc {
  Fixed speed;
  Fixed distance{};
  Fixed time_left = kWholeShare;

  void coast(Fixed time) {
    distance = distance + scaled(speed, time);
    time_left = time_left - time;
  }

  /// Until it gets there, or the tick ends.
  void near(Fixed wanted, Fixed rate) {
    if (rate <= Fixed{}) return;
    const std::int64_t gap = (wanted - speed).raw;
    const Fixed needed{magnitude(gap) * Fixed::kOne / rate.raw};
    const Fixed time = std::min(needed, time_left);
    const Fixed end = needed <= time_left ? wanted : speed + scaled({rate.raw * signum(gap)}, time);
    distance = distance + scaled({(speed + end).raw / 2}, time);
    time_left = time_left - time;
    speed = end;
  }

  void settle_at(Fixed wanted, Fixed rate) {
    near(wanted, rate);
    coast(time_left);
  }
};

Movement accelerated(Offset from, Offset wanted, Fixed rate) {
  const Point gap{static_cast<int>((wanted.x - from.x).raw),
                  static_cast<int>((wanted.y - from.y).raw)};
  const Offset rates = velocity_along(gap, rate);
  Arc x{from.x};
  Arc y{from.y};
  x.settle_at(wanted.x, {magnitude(rates.x.raw)});
  y.settle_at(wanted.y, {magnitude(rates.y.raw)});
  return {{x.speed, y.speed, {}}, {.step = {x.distance, y.distance, {}}}};
}

/// Drag takes `share` of the velocity, and thrust adds what would make up for that at `wanted`.
Movement thrust(Offset from, Offset wanted, Fixed share) {
  constexpr std::int64_t kCrawl = Fixed::kOne / 16;
  const Offset to{from.x + scaled(wanted.x - from.x, share),
                  from.y + scaled(wanted.y - from.y, share)};
  const bool stops = wanted == Offset{} && share > Fixed{} && magnitude(to.x.raw) < kCrawl &&
                     magnitude(to.y.raw) < kCrawl;
  return steady(stops ? Offset{} : to);
}

Movement toward_velocity(const Situation& now, Offset wanted) {
  const Tuning& tuning = now.tuning;
  if (tuning.momentum == Fixed{} && tuning.acceleration == Fixed{}) return steady(wanted);
  const Offset from{now.velocity.x, now.velocity.y};
  const Fixed control = now.contacts.floor ? now.contacts.grip : tuning.air_control;
  if (tuning.momentum > Fixed{}) {
    const Fixed drag = scaled(kWholeShare - tuning.momentum, control);
    return thrust(from, wanted, std::min(drag, kWholeShare));
  }
  const bool brakes = wanted == Offset{} && tuning.friction > Fixed{};
  return accelerated(from, wanted, scaled(brakes ? tuning.friction : tuning.acceleration, control));
}

/// Up and across is as fast as across alone, even on a round stick.
Offset sideways(Stick stick, Fixed speed) {
  const std::int64_t push =
      std::min<std::int64_t>(length_of({stick.x, stick.y}) / kLengthScale, kFullTilt);
  return {{speed.raw * push * signum(stick.x) / kFullTilt}, {}};
}

/// Times `kFullTilt`, by Bhaskara's rational approximation, which is within 0.2%.
std::int8_t sine_of(std::uint16_t turn) {
  constexpr std::int64_t kHalf = 1 << 15;
  const std::int64_t along = turn % kHalf;
  const std::int64_t product = along * (kHalf - along);
  const std::int64_t below = 5 * kHalf * kHalf - 4 * product;
  const std::int64_t size = (product * 16 * kFullTilt + below / 2) / below;
  return static_cast<std::int8_t>(turn < kHalf ? size : -size);
}

}  // namespace

Velocity within_limits(Velocity velocity) {
  const auto limited = [](Fixed part) {
    return std::clamp(part, -kMaxCharacterSpeed, kMaxCharacterSpeed);
  };
  return {limited(velocity.x), limited(velocity.y), limited(velocity.up)};
}

Point ground_tilt(const Situation& now) {
  if (!now.side_view) return {now.stick.x, now.stick.y};
  // A thumb that means straight up is seldom quite so.
  return {snapped({now.stick.x, now.stick.y}).x, 0};
}

int vertical_tilt(const Situation& now) {
  return now.side_view && magnitude(now.stick.y) > kFullTilt / 2 ? -signum(now.stick.y) : 0;
}

bool pushes_wall(const Situation& now) {
  const Point tilt = snapped(ground_tilt(now));
  const HeadingSet walls = now.contacts.walls;
  return (tilt.x != 0 && walls.contains(heading_along(Axis::kHorizontal, tilt.x > 0))) ||
         (tilt.y != 0 && walls.contains(heading_along(Axis::kVertical, tilt.y > 0)));
}

bool drops_through(const Situation& now) {
  return now.contacts.one_way && now.grounded() && now.wants_jump() && vertical_tilt(now) < 0;
}

Way steered_way(const Situation& now) {
  Point way = ground_tilt(now);
  if (way == Point{}) way = way_of(now.facing);
  if (now.side_view) way = {way.x < 0 ? -1 : 1, 0};
  return {static_cast<std::int8_t>(way.x), static_cast<std::int8_t>(way.y)};
}

Way aimed_way(const Situation& now) {
  if (now.aim == 0) return steered_way(now);
  return {sine_of(static_cast<std::uint16_t>(now.aim + (1 << 14))), sine_of(now.aim)};
}

std::optional<Facing> facing_along(const Situation& now, Way way) {
  const Point along{way.x, now.side_view ? 0 : way.y};
  if (along == Point{}) return std::nullopt;
  return facing_of(along);
}

Movement steered(const Situation& now, Fixed speed) {
  const Point tilt = ground_tilt(now);
  if (tilt == Point{}) return toward_velocity(now, {});
  Movement movement =
      toward_velocity(now, now.side_view ? sideways(now.stick, speed) : velocity_of(tilt, speed));
  movement.stride.facing = facing_of(tilt);
  movement.stride.lip_axis = lip_axis_of(tilt);
  return movement;
}

Movement steady(Offset velocity) {
  const Velocity level{velocity.x, velocity.y, {}};
  return {level, {.step = level}};
}

Movement dashing(const Situation& now, Way way, Fixed speed) {
  const Point along = snapped({way.x, now.side_view ? 0 : way.y});
  Movement movement = steady(velocity_along(along, speed));
  movement.stride.lip_axis = lip_axis_of(along);
  return movement;
}

Movement flying(const Situation& now, Movement movement, const Flight& flight) {
  const Tuning& tuning = now.tuning;
  const Fixed fastest = -flight.fall_speed;
  Arc arc{std::max(flight.up, fastest)};
  arc.coast(flight.hold_time);
  if (tuning.jump.enabled && now.holds(kJumpButton)) {
    const Fixed apex = tuning.jump.apex_speed;
    const Fixed past_apex = std::max(-apex, fastest);
    if (arc.speed > apex) arc.near(apex, tuning.gravity);
    if (arc.speed > past_apex) arc.near(past_apex, {tuning.gravity.raw / 2});
  }
  arc.settle_at(fastest, tuning.gravity);
  movement.velocity.up = arc.speed;
  movement.stride.step.up = arc.distance;
  movement.stride.gait = Gait::kAir;
  return movement;
}

Movement weighed_down(const Situation& now, const Movement& movement) {
  return now.grounded() ? movement
                        : flying(now, movement, {now.velocity.up, now.tuning.fall_speed});
}

Movement buoyed(const Situation& now, Movement movement, Fixed wanted, Fixed rate) {
  Arc arc{now.velocity.up};
  arc.settle_at(wanted, rate);
  movement.velocity.up = arc.speed;
  movement.stride.step.up = arc.distance;
  movement.stride.gait = now.contacts.floor ? Gait::kWalk : Gait::kAir;
  return movement;
}

}  // namespace sidestep::sim
