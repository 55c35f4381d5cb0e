#pragma once

#include <algorithm>

#include "sim/core/fixed.hpp"
#include "sim/game/sectors/sector_map.hpp"

namespace sidestep::sim::sectors {

/// No coordinate, height, radius or momentum may be larger than this, either way. It is eight times
/// what a WAD can hold, and keeps every product with a line's direction within 64 bits.
inline constexpr Fixed kFarthest = Fixed::from_pixels(1 << 18);

/// A point or a displacement. Unlike an `Offset`, its y grows north.
struct Vec {
  Fixed x;
  Fixed y;
  friend constexpr bool operator==(Vec, Vec) = default;
  friend constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
};

constexpr Vec units(std::int64_t x, std::int64_t y) {
  return {Fixed::from_pixels(x), Fixed::from_pixels(y)};
}

constexpr Vec vec_of(Vertex vertex) { return units(vertex.x, vertex.y); }

/// A box, with its edges.
struct Extent {
  Vec low;
  Vec high;
};

constexpr Extent extent_around(Vec centre, Fixed radius) {
  return {centre - Vec{radius, radius}, centre + Vec{radius, radius}};
}

constexpr Extent extent_between(Vec a, Vec b) {
  return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
}

constexpr Extent joined(const Extent& a, const Extent& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y)}};
}

constexpr Extent extent_of(const MapLine& line) {
  return extent_between(vec_of(line.from), vec_of(line.to));
}

/// A line without its ends, in whole units.
struct Divider {
  Vertex at;
  std::int64_t dx = 0;
  std::int64_t dy = 0;

  /// The distance of the point times the length of (dx, dy); negative in front.
  [[nodiscard]] constexpr std::int64_t lean(Vec point) const {
    const Vec away = point - vec_of(at);
    return dx * away.y.raw - dy * away.x.raw;
  }

  /// A point on it is west of a vertical one, south of a horizontal one and behind a slanted one.
  [[nodiscard]] constexpr bool has_in_front(Vec point) const {
    const std::int64_t side = lean(point);
    if (side != 0) return side < 0;
    return (dx == 0 && dy < 0) || (dy == 0 && dx > 0);
  }
};

constexpr Divider divider_of(const MapLine& line) {
  return {line.from, line.to.x - line.from.x, line.to.y - line.from.y};
}

constexpr bool is_in_front(const MapLine& line, Vec point) {
  return divider_of(line).has_in_front(point);
}

/// Whether the line passes through the inside of the square. Touching is not crossing.
constexpr bool crosses_box(const MapLine& drawn, Vec centre, Fixed radius) {
  const Extent line = extent_of(drawn);
  const Extent box = extent_around(centre, radius);
  const Vec size = line.high - line.low;
  const std::int64_t reach = radius.raw * (size.x + size.y).floor();
  const std::int64_t lean = divider_of(drawn).lean(centre);
  // All six must be negative. Asking them together costs one branch that cannot be predicted.
  return ((line.low.x - box.high.x).raw & (box.low.x - line.high.x).raw &
          (line.low.y - box.high.y).raw & (box.low.y - line.high.y).raw & (lean - reach) &
          (-lean - reach)) < 0;
}

}  // namespace sidestep::sim::sectors
