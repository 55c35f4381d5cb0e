#include "sim/walks/walks.hpp"

#include <algorithm>
#include <utility>

#include "sim/walks/steps.hpp"

namespace sidestep::sim {
namespace {

/// A path is kept for this many ticks, and for one more for each so many places that it took.
constexpr int kLeastKeepTicks = 8;
constexpr int kPlacesPerKeepTick = 128;

/// Shares out one tick's searching. Whoever is turned away is first in the next tick.
class PathBudget {
 public:
  explicit PathBudget(Engine& engine)
      : engine_{engine}, first_{std::exchange(engine.next_pathfinder, 0)} {}

  /// False if the walker must wait.
  bool find_route(const Entity& walker, const PathGoal& goal, Walk& walk) {
    if (walker.born < first_) return false;
    if (places_left_ <= 0) {
      if (engine_.next_pathfinder == 0) engine_.next_pathfinder = walker.born;
      return false;
    }
    const int places = engine_.geometry.find_route(walker, goal, walk.route);
    places_left_ -= places;
    if (!walk.ready_made) engine_.work_ordered += places;
    walk.route.keep_ticks = kLeastKeepTicks + places / kPlacesPerKeepTick;
    return true;
  }

 private:
  Engine& engine_;
  std::uint64_t first_;
  int places_left_ = kMaxPathPlacesPerTick;
};

/// An NPC's stroll ends when it gets there or cannot.
bool is_stroll(const Walk& walk) {
  return walk.ready_made && std::holds_alternative<Position>(walk.course.target);
}

void run_walk(Engine& engine, Walk& walk, PathBudget& budget) {
  const EntityId id = walk.walker;
  const Entity& walker = engine.entities.at(id.slot);
  const Course course = walk.course;
  const Bearing bearing = bearing_of(engine, walker, course);
  const bool under_way = bearing.state == Bearing::State::kUnderWay;
  if (bearing.state == Bearing::State::kTargetGone || (!under_way && is_stroll(walk))) {
    return engine.world->stop_walking(id);
  }
  Route& route = walk.route;
  if (route.keep_ticks > 0) --route.keep_ticks;
  if (walk.wait_ticks > 0) {
    --walk.wait_ticks;
    return;
  }
  if (!under_way) return;

  if (course.aim == Course::Aim::kTo && needs_route(engine, walker, bearing, route) &&
      route.keep_ticks == 0) {
    if (!budget.find_route(walker, bearing.goal, walk) && route.turns.empty()) return;
  }
  if (!walk.ready_made) ++engine.work_ordered;
  const int glide = walker.spec.tile_mover ? ticks_per_tile(engine, walker, walk.speed) : 1;
  walk.wait_ticks = std::max(walk.lag, glide) - 1;
  const MoveResult result = take_step(engine, walker, course, bearing, route, walk.speed, walk.lag);

  // The step's notices may have ended the walk, or replaced it.
  Walk* same = find_walk(engine, id);
  if (!same || same->course != course) return;
  const Entity& moved = engine.entities.at(id.slot);
  const Point here = pixel_of(moved.position);
  const bool stuck = result.outcome == Outcome::kBlocked && result.moved == 0;
  if (is_stroll(*same) && (stuck || here == bearing.goal.origin)) {
    return engine.world->stop_walking(id);
  }
  // Now, and not at the next step, since a conveyor may move it in between.
  std::vector<Point>& turns = same->route.turns;
  if (!turns.empty() && turns.back() == here) turns.pop_back();
  // Two who meet head on would dodge the same way for ever, if both gave up at once.
  if (stuck && same->route.keep_ticks == 0 &&
      scramble(scramble(moved.born) + engine.ticks) % 4 == 0) {
    turns.clear();
    same->route.arrives = false;
  }
}

}  // namespace

bool is_valid(const Walk& walk) {
  const auto is_on_earth = [](Point pixel) { return clamped(pixel, 2 * kMaxPixel) == pixel; };
  return is_valid(walk.course) && walk.lag >= 1 && walk.wait_ticks >= 0 &&
         walk.route.keep_ticks >= 0 && is_on_earth(walk.route.goal) &&
         std::ranges::all_of(walk.route.turns, is_on_earth);
}

Walk* find_walk(Engine& engine, EntityId id) {
  Extras* extras = engine.entities.alive(id) ? engine.extras.find(id.slot) : nullptr;
  return extras && extras->walk ? &*extras->walk : nullptr;
}

void start_walk(Engine& engine, Walk walk) {
  engine.any_walks = true;
  if (Walk* old = find_walk(engine, walk.walker)) {
    // Or changing course would be a way to take steps more often.
    const bool gliding = engine.entities.at(walk.walker.slot).spec.tile_mover;
    const bool same = old->course == walk.course;
    if (gliding || (same && old->lag == walk.lag)) walk.wait_ticks = old->wait_ticks;
    if (same) walk.route = std::move(old->route);
  }
  std::optional<Walk>& own = engine.extras.of(walk.walker.slot).walk;
  own = std::move(walk);
}

void run_walks(Engine& engine) {
  PathBudget budget{engine};
  if (!engine.any_walks) return;
  engine.roll.clear();
  for (const Entity& entity : engine.entities) {
    if (find_walk(engine, entity.id)) engine.roll.push_back(entity.id);
  }
  engine.any_walks = !engine.roll.empty();
  for (const EntityId id : engine.roll) {
    if (Walk* walk = find_walk(engine, id)) run_walk(engine, *walk, budget);
  }
}

MoveResult World::step(EntityId id, const Course& course, Fixed speed) {
  Engine& engine = *engine_;
  const Course own = course;
  engine.before_moving(id);
  if (!engine.entities.alive(id) || !is_valid(own)) return {Outcome::kRefused};
  const Entity& mover = engine.entities.at(id.slot);
  Bearing bearing = bearing_of(engine, mover, own);
  Route& route = engine.step_route;
  if (own.aim == Course::Aim::kTo && bearing.state == Bearing::State::kUnderWay) {
    bearing.goal.shortest = true;
    engine.work_ordered += engine.geometry.find_route(mover, bearing.goal, route);
  }
  return take_step(engine, mover, own, bearing, route, speed);
}

bool World::walk(EntityId id, const Course& course, int lag, Fixed speed) {
  if (!entities().alive(id) || !is_valid(course)) return false;
  if (bearing_of(*engine_, *find(id), course).state == Bearing::State::kTargetGone) return false;
  start_walk(*engine_, {.walker = id, .course = course, .lag = std::max(lag, 1), .speed = speed});
  return true;
}

void World::stop_walking(EntityId id) {
  if (find_walk(*engine_, id)) engine_->extras.of(id.slot).walk.reset();
}

const Walk* World::walk_of(EntityId id) const { return find_walk(*engine_, id); }

}  // namespace sidestep::sim
