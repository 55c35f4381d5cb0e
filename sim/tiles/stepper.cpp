#include "sim/tiles/stepper.hpp"

#include <algorithm>
#include <cstdlib>

namespace sidestep::sim {
namespace {

bool is_still_there(const Kernel& kernel, const Thing& thing) {
  if (const auto* tile = std::get_if<Tile>(&thing)) {
    return live_tiles(kernel, tile->level).at(tile->cell) == tile->kind;
  }
  if (const auto* id = std::get_if<EntityId>(&thing)) return kernel.entities.alive(*id);
  const auto* container = std::get_if<Container>(&thing);
  return !container || kernel.entities.alive(container->id);
}

}  // namespace

int Stepper::moved() const {
  return std::max(std::abs(box_.left - start_.x), std::abs(box_.top - start_.y));
}

void Stepper::gather(const Box& area) {
  window_ = hull(area, shifted(box_, reach_));
  revision_ = kernel_.revision();
  const Work before = kernel_.work;
  scratch_.surroundings.gather(kernel_, entity(), window_, listing_);
  work_ += kernel_.work - before;
}

std::span<const Nearby> Stepper::look_at_jump() {
  // A jump is its move's only step, so there is no window to keep.
  if (revision_ != kernel_.revision()) {
    revision_ = kernel_.revision();
    scratch_.surroundings.gather(kernel_, entity(), move_);
  }
  return around().things();
}

bool Stepper::allows(const Step& step) {
  const std::span<const Nearby> things = look(step);
  if (work_ > kMaxWorkPerCall || !may_leave(step)) return false;
  for (const Nearby& nearby : things) {
    if (around().after(nearby, step) && refuses_entry(nearby, step)) return false;
  }
  return true;
}

std::optional<Step> Stepper::first_refusal(Box from, Heading heading, int distance) {
  while (distance > 0) {
    int run = clear_run(from, heading, std::min(distance, kStride));
    if (run == 0) {
      const Step step = step_from(from, heading);
      if (!allows(step)) return step;
      run = 1;
    }
    from = shifted(from, heading, run);
    distance -= run;
  }
  return std::nullopt;
}

bool Stepper::may_leave(const Step& step) const {
  if (!around().any_holding()) return true;
  return std::ranges::all_of(around().things(), [&](const Nearby& nearby) {
    if (!around().before(nearby, step) || around().after(nearby, step)) return true;
    const bool usual = !step.heading || !nearby.no_exit.contains(*step.heading);
    if (!nearby.behaviour) return usual;
    const Question question{move_.mover, nearby.thing, step.from, step.to, step.heading, usual};
    return std::holds_alternative<EntityId>(nearby.thing)
               ? nearby.behaviour->may_uncross(*kernel_.world, question)
               : nearby.behaviour->may_exit(*kernel_.world, question);
  });
}

/// The step must end on the thing.
bool Stepper::refuses_entry(const Nearby& nearby, const Step& step) const {
  const bool arriving = !around().before(nearby, step);
  // No hook can let a body into the ground.
  if (nearby.floor && is_too_high(nearby, step)) return true;
  if (nearby.outside) return arriving;
  const bool pressing =
      (nearby.solid && ((arriving && !nearby.shape) || presses_into(nearby, step))) ||
      (nearby.one_way && gait_ != Gait::kDrop && lands_on(nearby, step));
  if (!arriving && !pressing) return false;
  const bool usual = !pressing && !is_barred(nearby.no_entry, step);
  if (!nearby.behaviour) return !usual;
  const Question question{move_.mover, nearby.thing, step.from, step.to, step.heading, usual};
  return std::holds_alternative<EntityId>(nearby.thing)
             ? !nearby.behaviour->may_cross(*kernel_.world, question)
             : !nearby.behaviour->may_enter(*kernel_.world, question);
}

bool Stepper::lands_on(const Nearby& floor, const Step& step) const {
  return floor.slope ? meets_from_above(floor, step) : around().lands_on(floor, step);
}

bool Stepper::is_barred(HeadingSet no_entry, const Step& step) const {
  if (!step.heading || !no_entry.contains(*step.heading)) return false;
  // In side view, what bars the way down and not the way up is a one-way floor.
  return gait_ != Gait::kDrop || heights_ || step.heading != Heading::kSouth ||
         no_entry.contains(Heading::kNorth);
}

bool Stepper::presses_into(const Nearby& solid, const Step& step) const {
  const std::int64_t before = around().cover(solid, step, Ends::kFrom);
  if (around().cover(solid, step, Ends::kTo) <= before) return false;
  if (before == 0) return true;
  if (goes_deeper_) return *goes_deeper_;
  // Walking out of a thick wall takes a body further into one tile as it leaves another.
  std::int64_t growth = 0;
  for (const Nearby& nearby : around().things()) {
    const std::int64_t covered = nearby.solid ? around().cover(nearby, step, Ends::kFrom) : 0;
    if (covered > 0) growth += around().cover(nearby, step, Ends::kTo) - covered;
  }
  kernel_.work += 2 * around().things().size();
  goes_deeper_ = growth > 0;
  return *goes_deeper_;
}

bool Stepper::bump(const Step& step) {
  look(step);
  if (!around().any_felt()) return false;
  std::vector<Thing>& bumped = scratch_.bumped;
  std::size_t next = bumped.size();
  std::size_t known = 0;
  for_each_obstacle(step, [&](const Nearby& obstacle) {
    if (!obstacle.felt) return;
    // Both lists are in one order, so this seldom has far to look.
    const std::span<const Thing> earlier = std::span{bumped}.first(next);
    if (known < next && earlier[known] == obstacle.thing) {
      ++known;
      return;
    }
    kernel_.work += next;
    const auto found = std::ranges::find(earlier, obstacle.thing);
    if (found == earlier.end()) return bumped.push_back(obstacle.thing);
    known = static_cast<std::size_t>(found - earlier.begin()) + 1;
  });
  const bool any = next < bumped.size();
  while (next < bumped.size() && !cancelled()) {
    if (is_still_there(kernel_, bumped[next])) {
      kernel_.notify(Notice::kBumped, {move_.mover, bumped[next++], step.heading});
    } else {
      bumped.erase(bumped.begin() + static_cast<std::ptrdiff_t>(next));
    }
  }
  return any && !cancelled();
}

bool Stepper::insist(const Step& step) {
  if (!bump(step)) return false;
  if (allows(step)) return true;
  bump(step);
  return false;
}

void Stepper::record(const Step& step) {
  const std::span<const Nearby> things = look(step);
  if (!around().any_heard()) return;
  for (const Nearby& nearby : things) {
    if (!nearby.heard) continue;
    const bool now = around().after(nearby, step);
    if (now == around().before(nearby, step)) continue;
    kernel_.record(entity(), nearby.thing, now ? Ledger::Overlap::kBegan : Ledger::Overlap::kEnded);
  }
}

void Stepper::take(const Step& step) {
  record(step);
  const int before = elevation_;
  if (heights_) elevation_ = around().to_elevation();
  place(step.to);
  kernel_.settle(move_.mover);
  if (elevation_ < before) tile_geometry(kernel_).touch_down(move_, step.from, before);
}

int Stepper::clear_run(const Box& from, Heading heading, int distance) {
  if (work_ > kMaxWorkPerCall) return 0;
  const Box swept = hull(from, shifted(from, heading, distance));
  for (const Nearby& nearby : look(swept)) {
    if (!overlaps(nearby.box, swept)) continue;
    const bool passing_over = nearby.plain && !nearby.solid && overlaps(nearby.box, from);
    distance = std::min(distance, passing_over ? -gap_ahead(from, opposite(heading), nearby.box) - 1
                                               : gap_ahead(from, heading, nearby.box));
  }
  return std::max(distance, 0);
}

int Stepper::glide(Heading heading, int distance) {
  // A nested move's first step gives the notices that the move it cancelled had yet to give.
  if (!kernel_.ledger.is_settled(move_.mover)) return 0;
  const int run = clear_run(box_, heading, distance);
  if (run > 0) place(shifted(box_, heading, run));
  return run;
}

bool Stepper::glide_freely(Point by) {
  const Box end = shifted(box_, by);
  if (!look(hull(box_, end)).empty() || !kernel_.ledger.is_settled(move_.mover)) return false;
  place(end);
  return true;
}

void Stepper::place(const Box& box) {
  box_ = box;
  Entity& mover = entity();
  place_box(kernel_, mover, box);
  if (heights_) mover.position.elevation = Fixed::from_pixels(elevation_);
  work_ += kernel_.carry_contents(mover);
}

}  // namespace sidestep::sim
