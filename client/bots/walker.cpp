#include "client/bots/walker.hpp"

#include <cmath>
#include <utility>

#include "sim/core/aim.hpp"
#include "sim/world/parts.hpp"

namespace sidestep::client {
namespace {

/// A player with momentum never lands on a turn's very pixel, so this many tries count as that.
constexpr int kLandingTicks = 2;
constexpr int kTimesStuckToBeBlocked = 3;

double pixels_apart(sim::Point from, sim::Point to) { return distance_between({from}, {to}); }

double pixels_a_tick(const sim::World& world, const sim::Entity& player) {
  const auto decimal = [](sim::Fixed number) {
    return static_cast<double>(number.raw) / sim::Fixed::kOne;
  };
  return std::max(decimal(player.spec.speed) * decimal(world.sense(player.id).pace), 1.0);
}

/// `tilt` runs from 0 to 1.
sim::Stick stick_between(sim::Point from, sim::Point to, double tilt) {
  const double scale = tilt * sim::kFullTilt / std::max(pixels_apart(from, to), 1.0);
  const auto part = [&](double gap) {
    return static_cast<int>(std::copysign(std::ceil(std::abs(gap) * scale - 1e-6), gap));
  };
  return {part(static_cast<double>(to.x) - from.x), part(static_cast<double>(to.y) - from.y)};
}

}  // namespace

struct Walker::Situation {
  Situation(const sim::World& of, const sim::Entity& mover, const Location& location)
      : world{of}, player{mover}, target{location.entity} {
    const sim::Point centre = sim::centre_of(player.box());
    const sim::Point origin{location.point.x - centre.x + here.x,
                            location.point.y - centre.y + here.y};
    goal = sim::pixel_of(geometry.nearest_place(player.spec, sim::position_of(origin, level)));
    distance = pixels_apart(here, goal);
  }

  [[nodiscard]] bool is(sim::WorldKind kind) const { return world.game().kind == kind; }
  /// Whether whatever stops the player from here on is at the goal itself.
  [[nodiscard]] bool is_near() const {
    return distance <= tile + std::max(player.spec.size.width, player.spec.size.height) / 2.0;
  }
  [[nodiscard]] bool is_beside_body() const {
    for (const sim::Entity& other : world.entities()) {
      if (other.id != player.id && other.spec.solid && other.position.level == level &&
          pixels_apart(here, sim::pixel_of(other.position)) <= 2 * tile) {
        return true;
      }
    }
    return false;
  }

  const sim::World& world;
  const sim::Entity& player;
  std::uint32_t target;
  sim::Geometry& geometry = *world.parts().kernel.geometry;
  sim::LevelId level = player.position.level;
  int tile = geometry.cell_size(level).width;
  int second = world.game().tick_rate;
  sim::Point here = sim::pixel_of(player.position);
  sim::Point goal;  ///< For the player's origin, as `here` is.
  double distance = 0;
};

bool Walker::blocked() const {
  return !arrived_ && (no_way_ || times_stuck_ >= kTimesStuckToBeBlocked);
}

sim::Stick Walker::step(const sim::World& world, const sim::Entity& player, const Location& goal,
                        double range) {
  const Situation now{world, player, goal};
  const bool jumped = std::exchange(jumps_, player.jumps) != player.jumps;
  const bool on_level = goal.level == now.level;
  // The goal was a teleporter, to which it must not walk back.
  const bool teleported = std::exchange(was_near_, on_level && now.is_near()) && jumped;
  arrived_ = (teleported && goal.entity == 0) || (on_level && has_arrived(now, range));
  if (jumped || arrived_ || !on_level) route_.reset();
  if (!on_level) no_way_ = true;
  if (arrived_ || !on_level) return {};

  if (pixels_apart(now.here, stuck_at_) > 2 * now.tile) times_stuck_ = 0;
  if (sidestep_ticks_ > 0) {
    --sidestep_ticks_;
    return sidestep_;
  }
  ++route_age_;
  if (needs_route(now)) find_route(now);
  return follow_route(now);
}

bool Walker::has_arrived(const Situation& now, double range) const {
  if (now.distance <= range) return true;
  if (!now.is_near()) return false;
  if (!route_ || !route_->turns.empty()) return false;
  // It is there, or as near as a wall or a body allows.
  return landing_ticks_ >= kLandingTicks || !route_->arrives || stalled_ticks_ > kLandingTicks;
}

bool Walker::needs_route(const Situation& now) const {
  if (!route_) return true;
  if (route_->turns.empty() && !route_->arrives) return !no_way_ || route_age_ > now.second;
  // A way that was shut may have opened.
  if (!route_->arrives && route_age_ > 2 * now.second) return true;
  const double drift = pixels_apart(route_->goal, now.goal);
  return drift >= std::max<double>(now.tile, now.distance / 4) && route_age_ > now.second / 5;
}

void Walker::find_route(const Situation& now) {
  sim::Route& route = route_.emplace(sim::Route{.goal = now.goal, .arrives = true});
  if (!now.is(sim::WorldKind::kSideView)) {
    const sim::Entity* target = find_predicted(now.world, now.target);
    now.geometry.find_route(now.player, {now.goal, target ? target->id : sim::EntityId{}}, route);
  }
  no_way_ = !route.arrives &&
            (route.turns.empty() || pixels_apart(route.turns.front(), now.here) < now.tile);
  route_age_ = 0;
  start_leg();
}

void Walker::start_leg() {
  least_distance_.reset();
  stalled_ticks_ = landing_ticks_ = 0;
}

sim::Stick Walker::follow_route(const Situation& now) {
  const double speed = pixels_a_tick(now.world, now.player);
  // Among sectors the turns are only a lattice's points, and a body glides along walls.
  const double slack = now.is(sim::WorldKind::kSectors) ? std::max(2 * speed, 16.0) : 0;
  std::vector<sim::Point>& turns = route_->turns;
  while (!turns.empty() &&
         (landing_ticks_ >= kLandingTicks || pixels_apart(now.here, turns.back()) <= slack)) {
    turns.pop_back();
    start_leg();
  }
  if (turns.empty() && !route_->arrives) {
    // Two who shut a gap from its two sides would each wait for the other for ever.
    if (random_.below(now.second / 2 + 1) == 0 && now.is_beside_body()) start_sidestep(now.second);
    return {};
  }

  sim::Point next = turns.empty() ? now.goal : turns.back();
  if (now.is(sim::WorldKind::kSideView)) next.y = now.here.y;
  const double distance = pixels_apart(now.here, next);
  const bool on_grid = now.player.spec.tile_mover;
  if (!on_grid && (distance <= speed || (landing_ticks_ > 0 && !turns.empty()))) ++landing_ticks_;
  watch_progress(now, distance);
  return stick_between(now.here, next, on_grid ? 1 : std::min(distance / speed, 1.0));
}

void Walker::watch_progress(const Situation& now, double distance) {
  if (!least_distance_ || distance < *least_distance_) {
    least_distance_ = distance;
    stalled_ticks_ = 0;
    return;
  }
  if (now.player.motion.rest_ticks > 0) return;
  // Two who meet head on would dodge the same way for ever, if both gave up at once.
  if (++stalled_ticks_ > now.second / 5 + kLandingTicks && random_.below(2) == 0) get_unstuck(now);
}

void Walker::get_unstuck(const Situation& now) {
  route_.reset();
  if (times_stuck_ == 0) stuck_at_ = now.here;
  times_stuck_ = std::min(times_stuck_ + 1, kTimesStuckToBeBlocked);
  if (times_stuck_ == 1 || now.is(sim::WorldKind::kSideView)) return;
  // A new path did not help, so something that the search cannot see is in the way.
  start_sidestep(now.second / 4 + 1);
}

void Walker::start_sidestep(int most_ticks) {
  route_.reset();
  const sim::Point way = sim::way_of(static_cast<sim::Facing>(random_.below(8)));
  sidestep_ = {way.x * sim::kFullTilt, way.y * sim::kFullTilt};
  sidestep_ticks_ = random_.between(1, most_ticks);
}

}  // namespace sidestep::client
