#pragma once

#include <optional>
#include <vector>

#include "sim/core/intent.hpp"
#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

class PathBudget;
class WorkQueue;
struct Bearing;

[[nodiscard]] bool is_valid(const Walk& walk);

/// A world's walks, and its single steps. `World` documents `step` and `order`.
class Walks {
 public:
  explicit Walks(Kernel& kernel) : kernel_{kernel} {}

  /// The entity's walk, if it is alive and has one.
  [[nodiscard]] Walk* find(EntityId id) const;
  /// Whether the entity has a walk, and that has somewhere to take it.
  [[nodiscard]] bool is_under_way(const Entity& entity) const;

  MoveResult step(EntityId id, Course course, Fixed speed);
  /// See sim/players/steer.hpp. The ground's pace must already be allowed for.
  MoveResult steer(EntityId id, Stick stick, Fixed speed);
  bool order(EntityId id, const Course& course, int lag, Fixed speed);
  /// Replaces any walk of the same walker, which must be alive. One that is the same carries on.
  void start(Walk walk);
  void stop(EntityId id);
  void release(EntityId id) { walks_.erase(id.slot); }

  /// One tick of every walk, oldest walker first.
  void run();

  /// See `World::work_ordered`.
  [[nodiscard]] std::uint64_t work_ordered() const { return work_ordered_; }

  void save(WorldState& state) const;
  void restore(const WorldState& state);

 private:
  MoveResult steer_by_tiles(EntityId id, Point tilt, Fixed speed);
  void run_walk(Walk& walk, PathBudget& searches, WorkQueue& steps);
  void take_next_step(Walk& walk, const Bearing& bearing);
  void arrive(const Walk& walk);

  Kernel& kernel_;
  BySlot<std::optional<Walk>> walks_;
  bool any_ = false;  ///< Only false if there are none.
  std::uint64_t next_pathfinder_ = 0;
  std::uint64_t work_ordered_ = 0;
  Route step_route_;  ///< For a step that is part of no walk.
  std::vector<EntityId> walkers_;
};

}  // namespace sidestep::sim
