#pragma once

#include "client/bots/location.hpp"
#include "sim/core/random.hpp"
#include "sim/kernel/course.hpp"

namespace sidestep::client {

/// Takes a player to a location with nothing but the stick, by the paths that the engine finds. In
/// side view it only runs east or west.
class Walker {
 public:
  explicit Walker(std::uint64_t seed) : random_{seed} {}

  /// Call it once a tick. It heads for `goal`, which may move, until the player's centre is within
  /// `range` pixels of it.
  sim::Stick step(const sim::World& world, const sim::Entity& player, const Location& goal,
                  double range);

  /// Both are as of the last step.
  [[nodiscard]] bool arrived() const { return arrived_; }
  /// It knows no way to get nearer. It goes on looking for one.
  [[nodiscard]] bool blocked() const;

 private:
  /// What one step works from.
  struct Situation;

  [[nodiscard]] bool has_arrived(const Situation& now, double range) const;
  [[nodiscard]] bool needs_route(const Situation& now) const;
  void find_route(const Situation& now);
  sim::Stick follow_route(const Situation& now);
  void start_leg();
  void watch_progress(const Situation& now, double distance);
  void get_unstuck(const Situation& now);
  void start_sidestep(int most_ticks);

  sim::Random random_;
  std::optional<sim::Route> route_;
  int route_age_ = 0;  ///< In ticks, as are the other counts.
  bool arrived_ = false;
  bool no_way_ = false;
  bool was_near_ = false;  ///< The goal, at the last step.
  std::uint32_t jumps_ = 0;

  // Of the leg to the next turn, or from the last turn to the goal.
  std::optional<double> least_distance_;
  int stalled_ticks_ = 0;
  int landing_ticks_ = 0;  ///< Since its end was first within a step.

  int times_stuck_ = 0;
  sim::Point stuck_at_;
  sim::Stick sidestep_;
  int sidestep_ticks_ = 0;
};

}  // namespace sidestep::client
