#include "sim/players/steer.hpp"

#include <algorithm>
#include <cstdlib>

namespace sidestep::sim {
namespace {

// Tangents, in thousandths.
constexpr int kSnapTangent = 268;    // 15 degrees.
constexpr int kFacingTangent = 414;  // 22.5 degrees: halfway between two facings.

/// Keeps the products below within 64 bits.
constexpr Fixed kTopSpeed = Fixed::from_pixels(1 << 24);
constexpr int kLengthScale = 128;

constexpr int signum(int value) { return (value > 0) - (value < 0); }

/// Zeroes the lesser part of a stick that is this close to an axis.
Stick snapped(Stick stick, int tangent) {
  if (std::abs(stick.y) * 1000 <= std::abs(stick.x) * tangent) return {stick.x, 0};
  if (std::abs(stick.x) * 1000 <= std::abs(stick.y) * tangent) return {0, stick.y};
  return stick;
}

Facing facing_of(Stick stick) {
  using enum Facing;
  constexpr Facing kFacings[3][3] = {
      {kNorthWest, kNorth, kNorthEast}, {kWest, kSouth, kEast}, {kSouthWest, kSouth, kSouthEast}};
  const Stick way = snapped(stick, kFacingTangent);
  return kFacings[signum(way.y) + 1][signum(way.x) + 1];
}

/// Times `kLengthScale`, and rounded up so that no direction is faster than an axis.
int length_of(Stick stick) {
  const int square = (stick.x * stick.x + stick.y * stick.y) * kLengthScale * kLengthScale;
  int below = 0;
  for (int bit = 1 << 14; bit > 0; bit >>= 1) {
    below += (below + bit) * (below + bit) < square ? bit : 0;
  }
  return below + 1;
}

Offset velocity_of(Stick stick, Fixed speed) {
  constexpr int kFull = kFullTilt * kLengthScale;
  const int length = length_of(stick);
  const Stick way = snapped(stick, kSnapTangent);
  if (way.x == 0 || way.y == 0) {
    const std::int64_t pace = speed.raw * std::min(length, kFull) / kFull;
    return {{pace * signum(way.x)}, {pace * signum(way.y)}};
  }
  const int scale = std::max(length, kFull);
  return {{speed.raw * way.x * kLengthScale / scale}, {speed.raw * way.y * kLengthScale / scale}};
}

/// At 45 degrees both axes should gain their pixels on the same ticks, or the mover wobbles.
Offset lined_up(Offset remainder, Stick stick) {
  const std::int64_t x = remainder.x.raw * signum(stick.x);
  const std::int64_t y = remainder.y.raw * signum(stick.y);
  // A wall zeroes one axis every tick. Averaging with that would slow the slide along it.
  const std::int64_t both = x == 0 || y == 0 ? x + y : (x + y) / 2;
  return {{both * signum(stick.x)}, {both * signum(stick.y)}};
}

}  // namespace

MoveResult steer(World& world, EntityId id, Stick stick, Fixed speed) {
  if (!world.entities().alive(id)) return {Outcome::kRefused};
  stick = {std::clamp(stick.x, -kFullTilt, kFullTilt), std::clamp(stick.y, -kFullTilt, kFullTilt)};
  if (stick.x == 0 && stick.y == 0) return {Outcome::kDone};

  if (std::abs(stick.x) == std::abs(stick.y)) {
    Motion motion = world.find(id)->motion;
    motion.remainder = lined_up(motion.remainder, stick);
    world.set_motion(id, motion);
  }
  return world.slide(id, velocity_of(stick, std::clamp(speed, Fixed{}, kTopSpeed)),
                     facing_of(stick));
}

}  // namespace sidestep::sim
