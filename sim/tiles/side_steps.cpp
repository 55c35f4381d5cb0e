#include "sim/tiles/side_steps.hpp"

#include <algorithm>

#include "sim/tiles/one_way_slopes.hpp"

namespace sidestep::sim {
namespace {

/// The highest stair that it can go up on one side. A lip is no longer than its edge.
int stair_height(const EntitySpec& spec, Heading side, bool on_foot) {
  return std::max(std::min(spec.lips[side].high, spec.size.height), on_foot ? spec.step_height : 0);
}

/// A shape that is too steep to walk up is also a flight of low stairs, but one with no treads.
bool has_tread(Stepper& stepper, const Box& raised, Heading forward, int rise) {
  const int limit = std::max<int>(stepper.entity().spec.slope_limit, 1);
  return !stepper.first_refusal(raised, forward, (rise + limit - 1) / limit);
}

/// The way up to the foot of a one-way slope that is a stair's height off the floor. Such a foot
/// refuses no step, so that a body which cannot get on to it passes through.
std::optional<WayRound> way_onto_slope(Stepper& stepper, Heading forward) {
  if (stepper.map().shapes.empty()) return std::nullopt;
  const EntitySpec& spec = stepper.entity().spec;
  const int most = std::min(stair_height(spec, forward, true), spec.size.height);
  const Step step = step_from(stepper.box(), forward);
  int rise = 0;
  for (const Nearby& nearby : stepper.look(step.to)) {
    if (!nearby.slope || nearby.no_way_round) continue;
    rise = std::max(rise, rise_to_foot(stepper.tiles(), spec, nearby, step, most));
  }
  if (rise == 0 || stepper.first_refusal(step.from, Heading::kNorth, rise)) return std::nullopt;
  const Box raised = shifted(step.from, Heading::kNorth, rise);
  const bool bears = stepper.allows(step_from(raised, forward)) &&
                     !stepper.allows(step_from(shifted(raised, forward), Heading::kSouth));
  return bears ? std::optional{WayRound{Heading::kNorth, rise}} : std::nullopt;
}

/// False if there is none within a stair's height, or a slope's.
bool keep_to_floor(Stepper& stepper, Heading behind) {
  const EntitySpec& spec = stepper.entity().spec;
  const int limit = std::max<int>(stair_height(spec, behind, true), spec.slope_limit);
  const auto landing = stepper.first_refusal(stepper.box(), Heading::kSouth, limit + 1);
  if (!landing) return false;
  while (stepper.box().top < landing->from.top && stepper.allows(Heading::kSouth)) {
    stepper.take(Heading::kSouth);
    if (stepper.cancelled()) return false;
  }
  return true;
}

}  // namespace

std::optional<WayRound> way_over(Stepper& stepper, Heading forward, bool on_foot) {
  bool any = false;
  bool opted_out = false;
  bool shaped = false;
  stepper.for_each_obstacle(step_from(stepper.box(), forward), [&](const Nearby& obstacle) {
    any = true;
    opted_out |= obstacle.no_way_round;
    shaped |= obstacle.shape != nullptr;
  });
  if (!any || opted_out) return std::nullopt;

  const EntitySpec& spec = stepper.entity().spec;
  const int slope = meets_slope(stepper, forward) ? spec.slope_limit : 0;
  const int limit = std::max(slope, stair_height(spec, forward, on_foot));
  Box box = stepper.box();
  stepper.look(hull(box, shifted(shifted(box, forward), Heading::kNorth, limit)));
  for (int rise = 1; rise <= limit && stepper.allows(step_from(box, Heading::kNorth)); ++rise) {
    box = shifted(box, Heading::kNorth);
    if (!stepper.allows(step_from(box, forward))) continue;
    if (rise > slope && shaped && !has_tread(stepper, box, forward, rise)) return std::nullopt;
    return WayRound{Heading::kNorth, rise};
  }
  const auto duck = on_foot ? std::nullopt : way_round_corner(stepper, forward);
  return duck && duck->side == Heading::kSouth ? duck : std::nullopt;
}

std::optional<WayRound> way_past(Stepper& stepper, Heading forward) {
  const auto way = way_round_corner(stepper, forward);
  if (!way) return way;
  // A corner is clear beyond the lip for more than the one pixel that any slope is.
  const Box aside = shifted(stepper.box(), way->side, way->pixels);
  const int depth = stepper.entity().spec.slope_limit + 1;
  return stepper.first_refusal(aside, forward, depth) ? std::nullopt : way;
}

std::optional<WayRound> way_onto_ladder(Stepper& stepper) {
  const Point underfoot{centre_of(stepper.box()).x, stepper.box().bottom};
  if (!stepper.tiles().kind_under(underfoot).ladder) return std::nullopt;
  const Gait own = stepper.gait();
  stepper.set_gait(Gait::kDrop);
  const auto way =
      way_round_corner(stepper, Heading::kSouth, stepper.entity().spec.lips[Heading::kNorth]);
  stepper.set_gait(own);
  return way;
}

bool go_round(Stepper& stepper, WayRound way, Heading forward) {
  return take_sidesteps(stepper, way) && stepper.allows(forward);
}

bool step_sideways(Stepper& stepper, Heading forward, bool& on_foot) {
  if (!stepper.allows(forward)) {
    const auto way = way_over(stepper, forward, on_foot);
    if (way ? !go_round(stepper, *way, forward) : !stepper.insist(forward)) return false;
  } else if (const auto up = on_foot ? way_onto_slope(stepper, forward) : std::nullopt) {
    if (!go_round(stepper, *up, forward)) return false;
  }
  stepper.take(forward);
  if (on_foot && !stepper.cancelled()) on_foot = keep_to_floor(stepper, opposite(forward));
  return !stepper.cancelled();
}

}  // namespace sidestep::sim
