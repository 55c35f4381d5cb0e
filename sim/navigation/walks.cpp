#include "sim/navigation/walks.hpp"

#include "sim/kernel/change.hpp"
#include "sim/kernel/work_queue.hpp"
#include "sim/navigation/arrival.hpp"
#include "sim/navigation/path_budget.hpp"
#include "sim/navigation/steps.hpp"

namespace sidestep::sim {
namespace {

bool leads_to_a_place(const Course& course) {
  return (course.aim == Course::Aim::kTo || course.aim == Course::Aim::kTowards) &&
         std::holds_alternative<Position>(course.target);
}

/// An NPC's stroll ends when it gets there or cannot.
bool is_stroll(const Walk& walk) { return walk.ready_made && leads_to_a_place(walk.course); }

}  // namespace

void Walks::arrive(const Walk& walk) {
  const EntityId id = walk.walker;
  const KindRules& rules = kernel_.rules_of(kernel_.at(id));
  Behaviour* behaviour = walk.ready_made ? nullptr : rules.behaviour;
  stop(id);
  if (behaviour) kernel_.as_notice([&] { behaviour->arrived(*kernel_.world, id); });
}

void Walks::take_next_step(Walk& walk, const Bearing& bearing) {
  const EntityId id = walk.walker;
  const Entity& walker = kernel_.at(id);
  const Course course = walk.course;
  if (!walk.ready_made) ++work_ordered_;
  const Fixed speed = paced_speed(kernel_, walker, walk.speed);
  const int glide = walker.spec.tile_mover ? ticks_per_tile(kernel_, walker, speed) : 1;
  walk.wait_ticks = std::max(walk.lag, glide) - 1;
  const std::uint32_t jumps = walker.jumps;
  const TileBehaviour trigger = leads_to_a_place(course)
                                    ? trigger_at_hand(kernel_, walker, bearing.goal.origin)
                                    : TileBehaviour{};
  const MoveResult result =
      take_step(kernel_, walker, course, bearing, walk.route, speed, walk.lag);

  // The step's notices may have ended the walk, or replaced it.
  Walk* same = find(id);
  if (!same || same->course != course) return;
  const Entity& moved = kernel_.at(id);
  const Point here = pixel_of(moved.position);
  const bool stuck = result.outcome == Outcome::kBlocked && result.moved == 0;
  if (is_stroll(*same) && (stuck || here == bearing.goal.origin)) return stop(id);
  if ((std::holds_alternative<Teleport>(trigger) && moved.jumps != jumps) ||
      (std::holds_alternative<Redirect>(trigger) && result.outcome == Outcome::kCancelled)) {
    return arrive(*same);
  }
  // A tile mover arrives once its glide is over, or its next walk could set out early.
  const bool gliding = moved.spec.tile_mover && result.moved > 0;
  if (leads_to_a_place(course) && !gliding &&
      (bearing_of(kernel_, moved, course).state == Bearing::State::kThere ||
       (stuck && is_as_near_as_it_can_get(kernel_, moved, bearing.goal.origin)))) {
    return arrive(*same);
  }
  // Now, and not at the next step, since a conveyor may move it in between.
  std::vector<Point>& turns = same->route.turns;
  while (!turns.empty() && is_at_turn(kernel_, moved, turns.back())) turns.pop_back();
  // Two who meet head on would dodge the same way for ever, if both gave up at once.
  if (stuck && same->route.keep_ticks == 0 &&
      scramble(scramble(moved.born) + kernel_.ticks) % 4 == 0) {
    turns.clear();
    same->route.arrives = false;
  }
}

void Walks::run_walk(Walk& walk, PathBudget& searches, WorkQueue& steps) {
  const Entity& walker = kernel_.at(walk.walker);
  const Bearing bearing = bearing_of(kernel_, walker, walk.course);
  const bool under_way = bearing.state == Bearing::State::kUnderWay;
  if (bearing.state == Bearing::State::kTargetGone || (!under_way && is_stroll(walk))) {
    return stop(walker.id);
  }
  if (kernel_.features.health_of(walker.id) == 0) return;
  Route& route = walk.route;
  if (route.keep_ticks > 0) --route.keep_ticks;
  if (walk.wait_ticks > 0) {
    --walk.wait_ticks;
    return;
  }
  if (bearing.state == Bearing::State::kThere && leads_to_a_place(walk.course)) {
    return arrive(walk);
  }
  if (!under_way) return;
  if (walk.course.aim == Course::Aim::kTo && needs_route(kernel_, walker, bearing, route) &&
      route.keep_ticks == 0) {
    if (searches.find_route(walker, bearing.goal, walk)) {
      adapt_route(kernel_, walker, walk.course, route);
    } else if (route.turns.empty()) {
      return;
    }
  }
  steps.serve(walker, [&] { take_next_step(walk, bearing); });
}

bool is_valid(const Walk& walk) {
  const auto is_on_earth = [](Point pixel) { return clamped(pixel, 2 * kMaxPixel) == pixel; };
  return is_valid(walk.course) && walk.lag >= 1 && walk.wait_ticks >= 0 &&
         walk.route.keep_ticks >= 0 && is_on_earth(walk.route.goal) &&
         std::ranges::all_of(walk.route.turns, is_on_earth);
}

Walk* Walks::find(EntityId id) const {
  std::optional<Walk>* walk = kernel_.entities.alive(id) ? walks_.find(id.slot) : nullptr;
  return walk && *walk ? &**walk : nullptr;
}

bool Walks::is_under_way(const Entity& entity) const {
  const Walk* walk = any_ ? find(entity.id) : nullptr;
  if (!walk || kernel_.features.health_of(entity.id) == 0) return false;
  if (walk->course.aim == Course::Aim::kTo && walk->route.turns.empty() && !walk->route.arrives) {
    return false;
  }
  return bearing_of(kernel_, entity, walk->course).state == Bearing::State::kUnderWay;
}

MoveResult Walks::step(EntityId id, Course course, Fixed speed) {
  const Entity* mover = Change{kernel_, id}.entity();
  if (!mover || !is_valid(course)) return {Outcome::kRefused};
  Bearing bearing = bearing_of(kernel_, *mover, course);
  if (course.aim == Course::Aim::kTo && bearing.state == Bearing::State::kUnderWay) {
    bearing.goal.shortest = true;
    work_ordered_ += kernel_.geometry->find_route(*mover, bearing.goal, step_route_);
    adapt_route(kernel_, *mover, course, step_route_);
  }
  return take_step(kernel_, *mover, course, bearing, step_route_,
                   paced_speed(kernel_, *mover, speed));
}

bool Walks::order(EntityId id, const Course& course, int lag, Fixed speed) {
  const Entity* walker = kernel_.living(id);
  if (!walker || !is_valid(course)) return false;
  if (bearing_of(kernel_, *walker, course).state == Bearing::State::kTargetGone) return false;
  start({.walker = id, .course = course, .lag = std::max(lag, 1), .speed = speed});
  return true;
}

void Walks::start(Walk walk) {
  any_ = true;
  if (Walk* old = find(walk.walker)) {
    // Or changing course would be a way to take steps more often.
    const bool gliding = kernel_.at(walk.walker).spec.tile_mover;
    const bool same = old->course == walk.course;
    if (gliding || (same && old->lag == walk.lag)) walk.wait_ticks = old->wait_ticks;
    if (same) walk.route = std::move(old->route);
  }
  const std::uint32_t slot = walk.walker.slot;
  walks_.of(slot) = std::move(walk);
}

void Walks::stop(EntityId id) {
  if (find(id)) walks_.of(id.slot).reset();
}

void Walks::run() {
  PathBudget searches{kernel_, next_pathfinder_, work_ordered_};
  WorkQueue steps{kernel_, kernel_.turns.walks};
  if (!any_) return;
  walkers_.clear();
  for (const Entity& entity : kernel_.entities) {
    if (find(entity.id)) walkers_.push_back(entity.id);
  }
  any_ = !walkers_.empty();
  for (const EntityId id : walkers_) {
    if (Walk* walk = find(id)) run_walk(*walk, searches, steps);
  }
}

void Walks::save(WorldState& state) const {
  for (const Entity& entity : kernel_.entities) {
    if (const Walk* walk = find(entity.id)) state.walks.push_back(*walk);
  }
  state.next_pathfinder = next_pathfinder_;
}

void Walks::restore(const WorldState& state) {
  walks_.clear();
  for (const Walk& walk : state.walks) walks_.of(walk.walker.slot) = walk;
  any_ = !state.walks.empty();
  next_pathfinder_ = state.next_pathfinder;
}

}  // namespace sidestep::sim
