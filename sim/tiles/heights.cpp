#include <array>

#include "sim/core/aim.hpp"
#include "sim/tiles/grounds.hpp"

namespace sidestep::sim {
namespace {

constexpr std::array kHeadings{Heading::kNorth, Heading::kSouth, Heading::kEast, Heading::kWest};

/// A ladder that is not on a cliff's own tile leans on the highest of the four beside it.
int top_of_ladder(const LiveTiles& tiles, const Box& cell) {
  int top = kNoFloor;
  for (const Heading side : kHeadings) {
    top = std::max(top, tiles.highest_floor_under(shifted(cell, side)));
  }
  return top;
}

void feel_tile_under_centre(const Stepper& stepper, Contacts& contacts) {
  const LiveTiles& tiles = stepper.tiles();
  const Cell cell = cell_of(centre_of(stepper.box()), tiles.map().tile);
  const Box box = tiles.box_of(cell);
  const TileKind& kind = tiles.kind(tiles.at(cell));
  const int feet = stepper.elevation();
  const int depth = stepper.entity().spec.depth;
  if (kind.ladder) {
    const int top = top_of_ladder(tiles, box);
    contacts.ladder = feet <= top && kind.floor_height < top;
  }
  if (!kind.water) return;
  // Water stands at elevation 0. On a floor that is no lower, it is only enough to wade in.
  contacts.water = feet + depth / 2 < 0 || feet <= tile_floor_under(kind, box, stepper.box());
  contacts.submerged = feet < 0 && feet + depth <= 0;
  if (contacts.water) contacts.pace = kind.pace;
}

/// False if something stopped it.
bool change_elevation(Stepper& stepper, int sign, std::int64_t pixels) {
  const int room = kMaxTileElevation - sign * stepper.elevation();
  const auto insist = [&] {
    const Step step = stepper.step_up(sign);
    return stepper.allows(step) || stepper.insist(step);
  };
  for (auto left = static_cast<int>(std::min<std::int64_t>(pixels, room)); left > 0; --left) {
    left -= stepper.glide_vertically(sign, left);
    if (left == 0) break;
    if (!insist()) return false;
    stepper.take(stepper.step_up(sign));
    if (stepper.cancelled()) return true;
  }
  // A fall that happens to end flush with the floor is a landing like any other.
  return pixels <= room && (pixels == 0 || stepper.gait() == Gait::kFlight || insist());
}

}  // namespace

Contacts sense_on_heights(Stepper& stepper, int wall_reach) {
  stepper.look(grown(stepper.box(), std::clamp(wall_reach, 1, Stepper::kStride)));
  Contacts contacts = feel_footing(stepper);
  contacts.ceiling = !stepper.allows(stepper.step_up(1));
  feel_tile_under_centre(stepper, contacts);
  for (const Heading side : kHeadings) {
    const auto refused = stepper.first_refusal(stepper.box(), side, std::max(wall_reach, 1));
    if (!refused) continue;
    contacts.near_walls.add(side);
    if (refused->from != stepper.box()) continue;
    contacts.walls.add(side);
    stepper.for_each_obstacle(
        *refused, [&](const Nearby& wall) { contacts.ladder |= wall.floor && wall.floor->ladder; });
  }
  return contacts;
}

Stopped travel_on_heights(Stepper& stepper, Legs& legs, Fixed up) {
  const int sign = signum(up.raw);
  Fixed& remainder = stepper.entity().motion.rise_remainder;
  std::int64_t pixels = start_leg(Axis::kVertical, up, remainder).pixels;
  if (sign == 0) remainder = {};
  if (sign < 0 && pixels == 0 && is_dropping_through(stepper)) {
    pixels = 1;
    remainder = {};
  }

  // Rising first and falling last gives a jump at a ledge the benefit of the doubt.
  Stopped stopped;
  if (sign > 0) {
    if (stepper.gait() == Gait::kWalk) stepper.set_gait(Gait::kAir);
    stopped.up = !change_elevation(stepper, sign, pixels);
  }
  if (!stepper.cancelled() && legs.any_pixels()) slide_legs(stepper, legs);
  if (!stepper.cancelled() && sign < 0) stopped.up = !change_elevation(stepper, sign, pixels);
  if (stepper.cancelled()) return {};

  if (stopped.up) stepper.entity().motion.rise_remainder = {};
  stopped.x = legs.x.fell_short();
  stopped.y = legs.y.fell_short();
  return stopped;
}

}  // namespace sidestep::sim
