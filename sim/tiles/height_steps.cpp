// The parts of `Stepper` that only a map with heights uses.

#include <algorithm>

#include "sim/tiles/stepper.hpp"

namespace sidestep::sim {

bool Stepper::has_top(const Nearby& nearby) const {
  return nearby.tall && (nearby.solid || (nearby.one_way && gait_ != Gait::kDrop));
}

int Stepper::floor_at(const Box& box) const {
  int highest = kNoFloor;
  for (const Nearby& nearby : around().things()) {
    if (nearby.floor) highest = std::max(highest, around().floor_under(nearby, box));
  }
  return highest;
}

int Stepper::top_at(const Box& box, int limit) const {
  int highest = kNoFloor;
  for (const Nearby& nearby : around().things()) {
    if (has_top(nearby) && nearby.top <= limit && around().shares_ground(nearby, box)) {
      highest = std::max(highest, nearby.top);
    }
  }
  return highest;
}

void Stepper::find_elevations(const Step& step) {
  Surroundings& surroundings = scratch_.surroundings;
  if (!step.heading) return surroundings.set_elevations(elevation_, elevation_ + step.rise);

  const EntitySpec& spec = entity().spec;
  const int floor = floor_at(step.from);
  // A step that is only asked about starts wherever the steps before it would have led.
  int from = step.from == box_ && !pretending_ ? elevation_ : std::max(elevation_, floor);
  const int support = std::max(floor, top_at(step.from, from));
  if (pretending_ && (spec.falls || spec.step_height > 0)) from = support;

  highest_step_ = std::max(from, floor);
  if (gait_ == Gait::kFlight) return surroundings.set_elevations(from, from);
  // A tile mover's long step has been asked about pixel by pixel already.
  if (step.to != shifted(step.from, *step.heading)) {
    highest_step_ = std::max(highest_step_, floor_at(step.to));
  }
  highest_step_ += spec.step_height;

  const int ground = ground_after(step, from);
  const bool keeps_to_it =
      gait_ == Gait::kWalk && support == from && from - ground <= spec.step_height;
  surroundings.set_elevations(from, keeps_to_it ? ground : std::max(from, ground));
}

int Stepper::ground_after(const Step& step, int from) const {
  int highest = kNoFloor;
  for (const Nearby& nearby : around().things()) {
    if (nearby.floor) {
      const int floor = around().floor_under(nearby, step.to);
      if (floor <= highest_step_ || !nearby.cliff) highest = std::max(highest, floor);
    } else if (has_top(nearby) && around().shares_ground(nearby, step.to)) {
      // What it is already under or inside is no step.
      const int limit = around().shares_ground(nearby, step.from) ? from : highest_step_;
      if (nearby.top <= std::min(limit, kMaxTileElevation)) highest = std::max(highest, nearby.top);
    }
  }
  return highest;
}

bool Stepper::is_too_high(const Nearby& tile, const Step& step) const {
  const int floor = around().floor_under(tile, step.to);
  if (step.heading) return tile.cliff && floor > highest_step_;
  return step.rise < 0 && floor >= elevation_;
}

int Stepper::glide_vertically(int sign, int distance) {
  if (!kernel_.ledger.is_settled(move_.mover)) return 0;
  // It stops a pixel short of each elevation at which it would touch something or part from it.
  const auto stop_short_of = [&](int elevation) {
    const int gap = sign * (elevation - elevation_);
    if (gap >= 0) distance = std::min(distance, std::max(gap - 1, 0));
  };
  for (const Nearby& nearby : look(box_)) {
    if (!overlaps(nearby.box, box_)) continue;
    if (nearby.floor && sign < 0) {
      stop_short_of(std::min(around().floor_under(nearby, box_), elevation_));
    } else if (nearby.tall) {
      stop_short_of(nearby.top);
      stop_short_of(nearby.bottom - entity().spec.depth);
    }
  }
  elevation_ += sign * distance;
  place(box_);
  return distance;
}

}  // namespace sidestep::sim
