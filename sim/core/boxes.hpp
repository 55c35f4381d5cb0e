#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/core/position.hpp"

namespace sidestep::sim {

constexpr Axis axis_of(Heading heading) {
  return heading == Heading::kEast || heading == Heading::kWest ? Axis::kHorizontal
                                                                : Axis::kVertical;
}

constexpr Axis across(Axis axis) {
  return axis == Axis::kHorizontal ? Axis::kVertical : Axis::kHorizontal;
}

/// 1 for the way in which coordinates grow, and -1 for the other.
constexpr int sign_of(Heading heading) {
  return heading == Heading::kEast || heading == Heading::kSouth ? 1 : -1;
}

constexpr Heading heading_along(Axis axis, bool growing) {
  if (axis == Axis::kHorizontal) return growing ? Heading::kEast : Heading::kWest;
  return growing ? Heading::kSouth : Heading::kNorth;
}

constexpr Heading opposite(Heading heading) {
  return heading_along(axis_of(heading), sign_of(heading) < 0);
}

constexpr Point toward(Heading heading, int distance) {
  const int along = sign_of(heading) * distance;
  return axis_of(heading) == Axis::kHorizontal ? Point{along, 0} : Point{0, along};
}

constexpr int side_along(Size size, Heading heading) {
  return axis_of(heading) == Axis::kHorizontal ? size.width : size.height;
}

constexpr Box shifted(const Box& box, Point by) {
  return {box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y};
}

constexpr Box shifted(const Box& box, Heading heading, int distance = 1) {
  return shifted(box, toward(heading, distance));
}

constexpr Box grown(const Box& box, int margin) {
  return {box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}

/// The smallest box that holds both.
constexpr Box hull(const Box& a, const Box& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

constexpr bool holds(const Box& outer, const Box& inner) {
  return outer.left <= inner.left && outer.top <= inner.top && inner.right <= outer.right &&
         inner.bottom <= outer.bottom;
}

/// In square pixels.
constexpr std::int64_t shared_area(const Box& a, const Box& b) {
  if (!overlaps(a, b)) return 0;
  return std::int64_t{std::min(a.right, b.right) - std::max(a.left, b.left)} *
         (std::min(a.bottom, b.bottom) - std::max(a.top, b.top));
}

/// A box's extent on one axis. Half-open.
struct Span {
  int low = 0;
  int high = 0;
};

constexpr Span hull(Span a, Span b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

constexpr Span span_of(const Box& box, Axis axis) {
  return axis == Axis::kHorizontal ? Span{box.left, box.right} : Span{box.top, box.bottom};
}

constexpr Box with_span(const Box& box, Axis axis, Span span) {
  return axis == Axis::kHorizontal ? Box{span.low, box.top, span.high, box.bottom}
                                   : Box{box.left, span.low, box.right, span.high};
}

/// How far `box` can travel before it overlaps the span of `other`; negative if it is past that.
constexpr int gap_ahead(const Box& box, Heading heading, const Box& other) {
  const Span mine = span_of(box, axis_of(heading));
  const Span theirs = span_of(other, axis_of(heading));
  return sign_of(heading) > 0 ? theirs.low - mine.high : mine.low - theirs.high;
}

}  // namespace sidestep::sim
