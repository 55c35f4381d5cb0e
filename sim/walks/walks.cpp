#include "sim/walks/walks.hpp"

#include <algorithm>
#include <utility>

#include "sim/characters/cast.hpp"
#include "sim/walks/arrival.hpp"
#include "sim/walks/path_budget.hpp"
#include "sim/walks/steps.hpp"
#include "sim/world/work_queue.hpp"

namespace sidestep::sim {
namespace {

bool leads_to_a_place(const Course& course) {
  return (course.aim == Course::Aim::kTo || course.aim == Course::Aim::kTowards) &&
         std::holds_alternative<Position>(course.target);
}

/// An NPC's stroll ends when it gets there or cannot.
bool is_stroll(const Walk& walk) { return walk.ready_made && leads_to_a_place(walk.course); }

bool is_dead(const Engine& engine, EntityId id) {
  const Actor* actor = engine.cast->find(id);
  return actor && actor->character.health == 0;
}

void arrive(Engine& engine, const Walk& walk) {
  const EntityId id = walk.walker;
  const KindRules& rules = engine.rules.of_entity(engine.entities.at(id.slot).spec.kind);
  Behaviour* behaviour = walk.ready_made ? nullptr : rules.behaviour;
  engine.world->stop_walking(id);
  if (behaviour) engine.as_notice([&] { behaviour->arrived(*engine.world, id); });
}

void take_next_step(Engine& engine, Walk& walk, const Bearing& bearing) {
  const EntityId id = walk.walker;
  const Entity& walker = engine.entities.at(id.slot);
  const Course course = walk.course;
  if (!walk.ready_made) ++engine.work_ordered;
  const int glide = walker.spec.tile_mover ? ticks_per_tile(engine, walker, walk.speed) : 1;
  walk.wait_ticks = std::max(walk.lag, glide) - 1;
  const std::uint32_t jumps = walker.jumps;
  const TileBehaviour trigger = leads_to_a_place(course)
                                    ? trigger_at_hand(engine, walker, bearing.goal.origin)
                                    : TileBehaviour{};
  const MoveResult result =
      take_step(engine, walker, course, bearing, walk.route, walk.speed, walk.lag);

  // The step's notices may have ended the walk, or replaced it.
  Walk* same = find_walk(engine, id);
  if (!same || same->course != course) return;
  const Entity& moved = engine.entities.at(id.slot);
  const Point here = pixel_of(moved.position);
  const bool stuck = result.outcome == Outcome::kBlocked && result.moved == 0;
  if (is_stroll(*same) && (stuck || here == bearing.goal.origin)) {
    return engine.world->stop_walking(id);
  }
  if ((std::holds_alternative<Teleport>(trigger) && moved.jumps != jumps) ||
      (std::holds_alternative<Redirect>(trigger) && result.outcome == Outcome::kCancelled)) {
    return arrive(engine, *same);
  }
  // A tile mover arrives once its glide is over, or its next walk could set out early.
  const bool gliding = moved.spec.tile_mover && result.moved > 0;
  if (leads_to_a_place(course) && !gliding &&
      (bearing_of(engine, moved, course).state == Bearing::State::kThere ||
       (stuck && is_as_near_as_it_can_get(engine, moved, bearing.goal.origin)))) {
    return arrive(engine, *same);
  }
  // Now, and not at the next step, since a conveyor may move it in between.
  std::vector<Point>& turns = same->route.turns;
  while (!turns.empty() && is_at_turn(engine, moved, turns.back())) turns.pop_back();
  // Two who meet head on would dodge the same way for ever, if both gave up at once.
  if (stuck && same->route.keep_ticks == 0 &&
      scramble(scramble(moved.born) + engine.ticks) % 4 == 0) {
    turns.clear();
    same->route.arrives = false;
  }
}

void run_walk(Engine& engine, Walk& walk, PathBudget& searches, WorkQueue& steps) {
  const Entity& walker = engine.entities.at(walk.walker.slot);
  const Bearing bearing = bearing_of(engine, walker, walk.course);
  const bool under_way = bearing.state == Bearing::State::kUnderWay;
  if (bearing.state == Bearing::State::kTargetGone || (!under_way && is_stroll(walk))) {
    return engine.world->stop_walking(walker.id);
  }
  if (is_dead(engine, walker.id)) return;
  Route& route = walk.route;
  if (route.keep_ticks > 0) --route.keep_ticks;
  if (walk.wait_ticks > 0) {
    --walk.wait_ticks;
    return;
  }
  if (bearing.state == Bearing::State::kThere && leads_to_a_place(walk.course)) {
    return arrive(engine, walk);
  }
  if (!under_way) return;
  if (walk.course.aim == Course::Aim::kTo && needs_route(engine, walker, bearing, route) &&
      route.keep_ticks == 0) {
    if (searches.find_route(walker, bearing.goal, walk)) {
      adapt_route(engine, walker, walk.course, route);
    } else if (route.turns.empty()) {
      return;
    }
  }
  steps.serve(walker, [&] { take_next_step(engine, walk, bearing); });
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

bool is_under_way(const Engine& engine, const Entity& entity) {
  const Extras* extras = engine.extras.find(entity.id.slot);
  if (!extras || !extras->walk || is_dead(engine, entity.id)) return false;
  const Walk& walk = *extras->walk;
  if (walk.course.aim == Course::Aim::kTo && walk.route.turns.empty() && !walk.route.arrives) {
    return false;
  }
  return bearing_of(engine, entity, walk.course).state == Bearing::State::kUnderWay;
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
  PathBudget searches{engine};
  WorkQueue steps{engine, engine.turns.walks};
  if (!engine.any_walks) return;
  engine.roll.clear();
  for (const Entity& entity : engine.entities) {
    if (find_walk(engine, entity.id)) engine.roll.push_back(entity.id);
  }
  engine.any_walks = !engine.roll.empty();
  for (const EntityId id : engine.roll) {
    if (Walk* walk = find_walk(engine, id)) run_walk(engine, *walk, searches, steps);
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
    adapt_route(engine, mover, own, route);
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
