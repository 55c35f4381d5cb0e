#include "sim/tiles/way_round.hpp"

#include <algorithm>

namespace sidestep::sim {
namespace {

/// The obstacle's extent along the leading edge. That of a shape is of the solid pixels in the
/// line that the step enters, since its cell says little about where they are.
Span extent_of(const Nearby& obstacle, const Step& step) {
  const Axis forward = axis_of(*step.heading);
  const Axis edge = across(forward);
  Span extent = span_of(obstacle.box, edge);
  if (!obstacle.boxes.empty()) {
    extent = {extent.high, extent.low};
    for_each_box(obstacle.box, obstacle.boxes, [&](const Box& box) {
      if (!overlaps(box, step.to)) return;
      const Span span = span_of(box, edge);
      extent = {std::min(extent.low, span.low), std::max(extent.high, span.high)};
    });
  }
  if (!obstacle.shape) return extent;

  const Span length = span_of(step.to, forward);
  const int front = sign_of(*step.heading) > 0 ? length.high - 1 : length.low;
  const Box line = with_span(obstacle.box, forward, {front, front + 1});
  if (obstacle.cover(line) == 0) return extent;
  const auto is_open = [&](int at) {
    return obstacle.cover(with_span(line, edge, {at, at + 1})) == 0;
  };
  while (is_open(extent.low)) ++extent.low;
  while (is_open(extent.high - 1)) --extent.high;
  return extent;
}

bool is_clear(Stepper& stepper, WayRound way, Heading forward) {
  Box box = stepper.box();
  const Box aside = shifted(box, way.side, std::min(way.pixels, Stepper::kStride));
  stepper.look(hull(box, shifted(aside, forward)));
  for (int i = 0; i < way.pixels; ++i) {
    const Step step = step_from(box, way.side);
    if (!stepper.allows(step)) return false;
    box = step.to;
  }
  return stepper.allows(step_from(box, forward));
}

}  // namespace

bool take_sidesteps(Stepper& stepper, WayRound way) {
  for (int i = 0; i < way.pixels; ++i) {
    if (!stepper.allows(way.side)) return false;
    stepper.take(way.side);
    if (stepper.cancelled()) return false;
  }
  return true;
}

std::optional<WayRound> way_past(Span extent, const Step& step, EdgeLips lips) {
  const Axis axis = across(axis_of(*step.heading));
  const Span edge = span_of(step.from, axis);
  const int from_low = extent.high - edge.low;
  const int from_high = edge.high - extent.low;
  const bool low_lip = from_low > 0 && from_low <= lips.low;
  const bool high_lip = from_high > 0 && from_high <= lips.high;
  if (low_lip == high_lip) return std::nullopt;
  return WayRound{heading_along(axis, low_lip), low_lip ? from_low : from_high};
}

std::optional<WayRound> way_round_corner(Stepper& stepper, Heading forward,
                                         std::optional<Heading> lips_of) {
  const EdgeLips lips = stepper.entity().spec.lips[lips_of.value_or(forward)];
  if (lips == EdgeLips{} || stepper.gait() == Gait::kFlight) return std::nullopt;

  const Step step = step_from(stepper.box(), forward);
  const Span edge = span_of(step.from, across(axis_of(forward)));
  Span all{edge.high, edge.low};  // Inside out, so that it reaches neither lip.
  bool opted_out = false;
  stepper.for_each_obstacle(step, [&](const Nearby& obstacle) {
    opted_out |= obstacle.no_way_round;
    all = hull(all, extent_of(obstacle, step));
  });
  const std::optional<WayRound> way = way_past(all, step, lips);
  return way && !opted_out && is_clear(stepper, *way, forward) ? way : std::nullopt;
}

bool meets_slope(Stepper& stepper, Heading forward) {
  const int limit = stepper.entity().spec.slope_limit;
  if (limit == 0 || stepper.map().shapes.empty() || stepper.gait() == Gait::kFlight) return false;

  const Step step = step_from(stepper.box(), forward);
  const Box beside = grown(step.to, limit + 1);
  const auto is_shape_beside = [&](const Nearby& nearby) {
    return nearby.slope || (nearby.solid && nearby.shape && nearby.cover(beside) > 0);
  };
  if (std::ranges::none_of(stepper.look(beside), is_shape_beside)) return false;

  bool wall = false;
  bool opted_out = false;
  stepper.for_each_obstacle(step, [&](const Nearby& obstacle) {
    wall |= (obstacle.solid || obstacle.slope) && std::holds_alternative<Tile>(obstacle.thing);
    opted_out |= obstacle.no_way_round;
  });
  return wall && !opted_out;
}

std::optional<WayRound> way_along_slope(Stepper& stepper, Heading forward, Heading side) {
  Box box = stepper.box();
  for (int distance = 1; distance <= stepper.entity().spec.slope_limit; ++distance) {
    const Step step = step_from(box, side);
    if (!stepper.allows(step)) break;
    box = step.to;
    if (stepper.allows(step_from(box, forward))) return WayRound{side, distance};
  }
  return std::nullopt;
}

}  // namespace sidestep::sim
