#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "sim/core/intent.hpp"
#include "sim/core/position.hpp"

namespace sidestep::sim {

// A `way` is a direction, as a vector of any length.

/// Keeps the products of speeds and ways within 64 bits.
inline constexpr Fixed kTopSpeed = Fixed::from_pixels(1 << 24);
inline constexpr int kLengthScale = 128;

constexpr int signum(std::int64_t value) { return (value > 0) - (value < 0); }
constexpr std::int64_t magnitude(std::int64_t value) { return value < 0 ? -value : value; }

/// Zeroes the lesser part of a way that is close to an axis. The tangent is in thousandths; the
/// default is that of 15 degrees.
constexpr Point snapped(Point way, int tangent = 268) {
  if (magnitude(way.y) * 1000 <= magnitude(way.x) * tangent) return {way.x, 0};
  if (magnitude(way.x) * 1000 <= magnitude(way.y) * tangent) return {0, way.y};
  return way;
}

/// Whoever heads within 26 degrees of an axis has that axis's lips.
constexpr std::optional<Axis> lip_axis_of(Point way) {
  const Point along = snapped(way, 490);
  if ((along.x == 0) == (along.y == 0)) return std::nullopt;
  return along.y == 0 ? Axis::kHorizontal : Axis::kVertical;
}

/// The nearest of the eight.
constexpr Facing facing_of(Point way) {
  using enum Facing;
  constexpr Facing kFacings[3][3] = {
      {kNorthWest, kNorth, kNorthEast}, {kWest, kSouth, kEast}, {kSouthWest, kSouth, kSouthEast}};
  const Point rounded = snapped(way, 414);  // 22.5 degrees: halfway between two facings.
  return kFacings[signum(rounded.y) + 1][signum(rounded.x) + 1];
}

/// Each part is -1, 0 or 1.
constexpr Point way_of(Facing facing) {
  constexpr Point kWays[] = {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}};
  return kWays[static_cast<unsigned>(facing) % 8];
}

/// Times `kLengthScale`, and rounded up so that no direction is faster than an axis. Each part of
/// the way must be below 2^16.
constexpr std::int64_t length_of(Point way) {
  const std::int64_t x = std::int64_t{way.x} * kLengthScale;
  const std::int64_t y = std::int64_t{way.y} * kLengthScale;
  if ((x == 0) != (y == 0)) return magnitude(x + y);
  const std::int64_t square = x * x + y * y;
  std::int64_t below = 0;
  const auto most = static_cast<std::uint64_t>(magnitude(x) + magnitude(y));
  for (auto bit = static_cast<std::int64_t>(std::bit_floor(most)); bit > 0; bit >>= 1) {
    below += (below + bit) * (below + bit) < square ? bit : 0;
  }
  return below + 1;
}

/// `speed` pixels along the way. It must be from 0 to `kTopSpeed`.
constexpr Offset velocity_along(Point way, Fixed speed) {
  if (way.x == 0 || way.y == 0) return {{speed.raw * signum(way.x)}, {speed.raw * signum(way.y)}};
  const auto longest = [&] { return std::max(magnitude(way.x), magnitude(way.y)); };
  while (longest() >= 1 << 12) way = {way.x / 2, way.y / 2};
  while (longest() < 1 << 6) way = {way.x * 2, way.y * 2};
  const std::int64_t length = length_of(way);
  return {{speed.raw * way.x * kLengthScale / length}, {speed.raw * way.y * kLengthScale / length}};
}

/// For a stick that is within its range. `speed` is at full tilt, and a diagonal is no faster.
constexpr Offset velocity_of(Point tilt, Fixed speed) {
  constexpr std::int64_t kFull = kFullTilt * kLengthScale;
  // Keys give this at every diagonal, and the root is a good part of the cost of a move.
  constexpr std::int64_t kCorner = length_of({kFullTilt, kFullTilt});
  const bool in_corner = magnitude(tilt.x) == kFullTilt && magnitude(tilt.y) == kFullTilt;
  const std::int64_t length = in_corner ? kCorner : length_of(tilt);
  const Point way = snapped(tilt);
  if (way.x == 0 || way.y == 0) {
    return velocity_along(way, {speed.raw * std::min(length, kFull) / kFull});
  }
  const std::int64_t scale = std::max(length, kFull);
  return {{speed.raw * way.x * kLengthScale / scale}, {speed.raw * way.y * kLengthScale / scale}};
}

/// At 45 degrees both axes should gain their pixels on the same ticks, or the mover wobbles.
constexpr Offset lined_up(Offset remainder, Point way) {
  const std::int64_t x = remainder.x.raw * signum(way.x);
  const std::int64_t y = remainder.y.raw * signum(way.y);
  // A wall zeroes one axis every tick. Averaging with that would slow the slide along it.
  const std::int64_t both = x == 0 || y == 0 ? x + y : (x + y) / 2;
  return {{both * signum(way.x)}, {both * signum(way.y)}};
}

/// The request that travels exactly `by`, whatever the mover's remainder.
constexpr Offset exactly(Point by, Offset remainder) {
  return {by.x == 0 ? Fixed{} : Fixed::from_pixels(by.x) - remainder.x,
          by.y == 0 ? Fixed{} : Fixed::from_pixels(by.y) - remainder.y};
}

/// How many ticks it takes to go that far. At least 1, and 1 if there is no speed.
constexpr std::uint16_t ticks_to_cover(Fixed distance, Fixed speed) {
  if (speed.raw <= 0) return 1;
  const std::int64_t ticks = (distance.raw - 1) / speed.raw + 1;
  return static_cast<std::uint16_t>(std::clamp<std::int64_t>(ticks, 1, UINT16_MAX));
}

}  // namespace sidestep::sim
