#include "sim/tiles/stepper.hpp"

#include <algorithm>
#include <cstdlib>

namespace sidestep::sim {

int Stepper::moved() const {
  const Point start = pixel_of(move_.from);
  return std::max(std::abs(box_.left - start.x), std::abs(box_.top - start.y));
}

void Stepper::gather(const Box& area) {
  window_ = hull(area, shifted(box_, reach_));
  revision_ = engine_.revision;
  scratch_.surroundings.gather(engine_, entity(), window_);
}

std::span<const Nearby> Stepper::look(const Step& step) {
  if (step.heading) return look(hull(step.from, step.to));
  // A jump is its move's only step, so there is no window to keep.
  if (revision_ != engine_.revision) {
    revision_ = engine_.revision;
    scratch_.surroundings.gather(engine_, entity(), step.from, step.to);
  }
  return scratch_.surroundings.things();
}

bool Stepper::allows(const Step& step) {
  const std::span<const Nearby> things = look(step);
  if (!may_leave(step)) return false;
  for (const Nearby& nearby : things) {
    if (overlaps(nearby.box, step.to) && refuses_entry(nearby, step)) return false;
  }
  return true;
}

bool Stepper::may_leave(const Step& step) const {
  if (!scratch_.surroundings.any_holding()) return true;
  return std::ranges::all_of(scratch_.surroundings.things(), [&](const Nearby& nearby) {
    if (!overlaps(nearby.box, step.from) || overlaps(nearby.box, step.to)) return true;
    const bool usual = !step.heading || !nearby.no_exit.contains(*step.heading);
    if (!nearby.behaviour) return usual;
    const Question question{move_.mover, nearby.thing, step.from, step.to, step.heading, usual};
    return std::holds_alternative<Tile>(nearby.thing)
               ? nearby.behaviour->may_exit(*engine_.world, question)
               : nearby.behaviour->may_uncross(*engine_.world, question);
  });
}

/// The step must end on the thing.
bool Stepper::refuses_entry(const Nearby& nearby, const Step& step) const {
  const bool arriving = !overlaps(nearby.box, step.from);
  if (nearby.outside) return arriving;
  const bool pressing = nearby.solid && ((arriving && !nearby.shape) || presses_into(nearby, step));
  if (!arriving && !pressing) return false;
  const bool usual = !pressing && !(step.heading && nearby.no_entry.contains(*step.heading));
  if (!nearby.behaviour) return !usual;
  const Question question{move_.mover, nearby.thing, step.from, step.to, step.heading, usual};
  return std::holds_alternative<Tile>(nearby.thing)
             ? !nearby.behaviour->may_enter(*engine_.world, question)
             : !nearby.behaviour->may_cross(*engine_.world, question);
}

bool Stepper::presses_into(const Nearby& solid, const Step& step) const {
  const std::int64_t before = solid.cover(step.from);
  if (solid.cover(step.to) <= before) return false;
  if (before == 0) return true;
  // Walking out of a thick wall takes a body further into one tile as it leaves another.
  std::int64_t growth = 0;
  for (const Nearby& nearby : scratch_.surroundings.things()) {
    const std::int64_t covered = nearby.solid ? nearby.cover(step.from) : 0;
    if (covered > 0) growth += nearby.cover(step.to) - covered;
  }
  return growth > 0;
}

bool Stepper::bump(const Step& step) {
  look(step);
  if (!scratch_.surroundings.any_heard()) return false;
  std::vector<Thing>& bumped = scratch_.bumped;
  std::size_t next = bumped.size();
  for_each_obstacle(step, [&](const Nearby& obstacle) {
    if (obstacle.heard && std::ranges::find(bumped, obstacle.thing) == bumped.end()) {
      bumped.push_back(obstacle.thing);
    }
  });
  const bool any = next < bumped.size();
  while (next < bumped.size() && !cancelled()) {
    if (is_still_there(bumped[next])) {
      engine_.notify(Notice::kBumped, {move_.mover, bumped[next++]});
    } else {
      bumped.erase(bumped.begin() + static_cast<std::ptrdiff_t>(next));
    }
  }
  return any && !cancelled();
}

bool Stepper::is_still_there(const Thing& thing) const {
  const auto* tile = std::get_if<Tile>(&thing);
  return tile ? engine_.geometry.tiles().at(tile->cell) == tile->kind
              : engine_.entities.alive(*std::get_if<EntityId>(&thing));
}

bool Stepper::insist(Heading heading) {
  const Step step = step_from(box_, heading);
  if (!bump(step)) return false;
  if (allows(step)) return true;
  bump(step);
  return false;
}

void Stepper::take(const Step& step) {
  const std::span<const Nearby> things = look(step);
  if (scratch_.surroundings.any_heard()) {
    for (const Nearby& nearby : things) {
      const bool now = overlaps(nearby.box, step.to);
      if (!nearby.heard || now == overlaps(nearby.box, step.from)) continue;
      engine_.record(entity(), nearby.thing,
                     now ? Ledger::Overlap::kBegan : Ledger::Overlap::kEnded);
    }
  }
  place(step.to);
  engine_.settle(move_.mover);
}

int Stepper::glide(Heading heading, int distance) {
  // A nested move's first step gives the notices that the move it cancelled had yet to give.
  if (!engine_.ledger.is_settled(move_.mover)) return 0;
  const Box swept = hull(box_, shifted(box_, heading, distance));
  for (const Nearby& nearby : look(swept)) {
    if (!overlaps(nearby.box, swept)) continue;
    const bool passing_over = !nearby.solid && overlaps(nearby.box, box_);
    distance = std::min(distance, passing_over ? -gap_ahead(box_, opposite(heading), nearby.box) - 1
                                               : gap_ahead(box_, heading, nearby.box));
  }
  if (distance <= 0) return 0;
  place(shifted(box_, heading, distance));
  return distance;
}

bool Stepper::glide_freely(Point by) {
  const Box end = shifted(box_, by);
  if (!look(hull(box_, end)).empty() || !engine_.ledger.is_settled(move_.mover)) return false;
  place(end);
  return true;
}

void Stepper::place(const Box& box) {
  box_ = box;
  Position& position = entity().position;
  position.x = Fixed::from_pixels(box.left);
  position.y = Fixed::from_pixels(box.top);
  engine_.grid.move(move_.mover.slot, box);
}

}  // namespace sidestep::sim
