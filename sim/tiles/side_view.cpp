#include <algorithm>

#include "sim/tiles/footing.hpp"
#include "sim/tiles/grounds.hpp"
#include "sim/tiles/side_steps.hpp"

namespace sidestep::sim {
namespace {

void feel_ladders_and_water(const Stepper& stepper, Contacts& contacts) {
  const LiveTiles& tiles = stepper.tiles();
  const Box& box = stepper.box();
  const Point centre = centre_of(box);
  const auto kind_at = [&](int y) -> const TileKind& { return tiles.kind_under({centre.x, y}); };

  tiles.for_each_in({centre.x, box.top, centre.x + 1, box.bottom},
                    [&](const Tile& tile) { contacts.ladder |= tiles.kind(tile.kind).ladder; });
  contacts.ladder_below =
      contacts.one_way && kind_at(box.bottom).ladder && !kind_at(box.bottom - 1).ladder;
  contacts.water = kind_at(centre.y).water;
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
