#include <algorithm>

#include "sim/tiles/grounds.hpp"

namespace sidestep::sim {
namespace {

// Sidesteps come all at once here, or gravity would undo them.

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
    rise = std::max(rise, stepper.rise_to_foot(nearby, step, most));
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

/// The way round a corner by a lip, for a step north or south that is refused. A slope has none,
/// so nothing creeps down one.
std::optional<WayRound> way_past(Stepper& stepper, Heading forward) {
  const auto way = way_round_corner(stepper, forward);
  if (!way) return way;
  // A corner is clear beyond the lip for more than the one pixel that any slope is.
  const Box aside = shifted(stepper.box(), way->side, way->pixels);
  const int depth = stepper.entity().spec.slope_limit + 1;
  return stepper.first_refusal(aside, forward, depth) ? std::nullopt : way;
}

/// The way off an edge and down the ladder that is under the body's middle, for a step south that
/// is refused. It is by the lips of the head, so a shaft is as easy to enter from either end.
std::optional<WayRound> way_onto_ladder(Stepper& stepper) {
  const Point underfoot{centre_of(stepper.box()).x, stepper.box().bottom};
  if (!stepper.tiles().kind_under(underfoot).ladder) return std::nullopt;
  const Gait own = stepper.gait();
  stepper.set_gait(Gait::kDrop);
  const auto way = way_round_corner(stepper, Heading::kSouth, Heading::kNorth);
  stepper.set_gait(own);
  return way;
}

/// Takes the sidesteps, and says whether the step forward is then allowed.
bool go_round(Stepper& stepper, WayRound way, Heading forward) {
  return take_sidesteps(stepper, way) && stepper.allows(forward);
}

void feel_ladders_and_water(const Stepper& stepper, Contacts& contacts) {
  const LiveTiles& tiles = stepper.tiles();
  const Box& box = stepper.box();
  const Point centre = centre_of(box);
  const auto kind_at = [&](int y) -> const TileKind& { return tiles.kind_under({centre.x, y}); };

  tiles.for_each_in({centre.x, box.top, centre.x + 1, box.bottom},
                    [&](const Tile& tile) { contacts.ladder |= tiles.kind(tile.kind).ladder; });
  contacts.ladder_below =
      contacts.one_way && kind_at(box.bottom).ladder && !kind_at(box.bottom - 1).ladder;
  const TileKind& around = kind_at(centre.y);
  if (around.pace != kUsualPace && !around.solid && !around.one_way_top)
    contacts.pace = around.pace;
  contacts.water = around.water;
  contacts.submerged = contacts.water && kind_at(box.top).water;
}

void feel_wall(Stepper& stepper, Heading side, int reach, Contacts& contacts) {
  const Box start = stepper.box();
  const std::optional<Step> refused = stepper.first_refusal(start, side, std::max(reach, 1));
  if (!refused) return;
  stepper.pretend(refused->from);
  const bool is_wall = !way_over(stepper, side, contacts.floor);
  stepper.pretend(start);
  if (!is_wall) return;
  contacts.near_walls.add(side);
  if (refused->from == start) contacts.walls.add(side);
}

void go_across(Stepper& stepper, Leg& leg, bool& on_foot) {
  while (leg.fell_short()) {
    if (!on_foot) leg.taken += stepper.glide(leg.heading, leg.stride());
    if (!leg.fell_short() || !step_sideways(stepper, leg.heading, on_foot)) return;
    ++leg.taken;
  }
}

/// False if something stopped it.
bool go_up_or_down(Stepper& stepper, Leg& leg, const Leg& across, bool slips) {
  const auto way_round = [&]() -> std::optional<WayRound> {
    auto way = slips ? way_past(stepper, leg.heading) : std::nullopt;
    if (!way && stepper.gait() == Gait::kDrop && leg.heading == Heading::kSouth) {
      way = way_onto_ladder(stepper);
    }
    // A lip never pulls a body back from where it is going.
    return way && (across.request == 0 || way->side == across.heading) ? way : std::nullopt;
  };
  while (leg.fell_short()) {
    leg.taken += stepper.glide(leg.heading, leg.stride());
    if (!leg.fell_short()) break;
    if (!stepper.allows(leg.heading)) {
      const auto way = way_round();
      if (way ? !go_round(stepper, *way, leg.heading) : !stepper.insist(leg.heading)) return false;
    }
    ++leg.taken;
    stepper.take(leg.heading);
    if (stepper.cancelled()) return true;
  }
  // A fall that happens to end flush with the floor is a landing like any other.
  return leg.pixels == 0 || stepper.allows(leg.heading) ||
         (leg.heading == Heading::kNorth && way_round()) || stepper.insist(leg.heading);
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

Contacts sense_from_the_side(Stepper& stepper, int wall_reach) {
  stepper.look(grown(stepper.box(), std::clamp(wall_reach, 1, Stepper::kStride)));
  Contacts contacts = feel_footing(stepper);
  contacts.ceiling = !stepper.allows(Heading::kNorth) && !way_past(stepper, Heading::kNorth);
  feel_ladders_and_water(stepper, contacts);
  if (contacts.floor && !contacts.one_way)
    contacts.ladder_below = way_onto_ladder(stepper).has_value();
  feel_wall(stepper, Heading::kEast, wall_reach, contacts);
  feel_wall(stepper, Heading::kWest, wall_reach, contacts);
  return contacts;
}

Stopped travel_from_the_side(Stepper& stepper, Legs& legs) {
  if (stepper.gait() == Gait::kFlight) {
    if (legs.any_pixels()) slide_legs(stepper, legs);
    return {.x = legs.x.fell_short(), .up = legs.y.fell_short()};
  }
  const bool rising = legs.y.request != 0 && legs.y.heading == Heading::kNorth;
  bool on_foot = stepper.gait() == Gait::kWalk && !rising && is_held_up(stepper);
  go_across(stepper, legs.x, on_foot);
  if (stepper.cancelled()) return {};

  const bool sinking = legs.y.request != 0 && !rising;
  const bool drops = sinking && legs.y.pixels == 0 && is_dropping_through(stepper);
  if (drops) legs.y.pixels = 1;
  const bool stopped = !go_up_or_down(stepper, legs.y, legs.x, !on_foot);
  if (stepper.cancelled()) return {};

  Offset& remainder = stepper.entity().motion.remainder;
  if (legs.x.fell_short()) remainder.x = {};
  // So that every jump from a floor is as high as the last.
  if (stopped || on_foot || drops) remainder.y = {};
  return {.x = legs.x.fell_short(), .up = stopped};
}

}  // namespace sidestep::sim
