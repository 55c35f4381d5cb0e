#pragma once

#include <optional>
#include <vector>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// Runs the behaviours that a map's tiles have when they are entered: `Redirect` and `Teleport`.
class Triggers {
 public:
  explicit Triggers(Kernel& kernel) : kernel_{kernel} {}

  /// Follows the game's own `Behaviour` for the tile, which may already have made the notice stale.
  void run(Notice notice, EntityId mover, const Tile& tile);
  /// On heights, a trigger waits for feet on its floor. This runs those that the mover was above
  /// at `from` and `elevation`, and has now come down on.
  void touch_down(const MoveRecord& move, const Box& from, int elevation);

  [[nodiscard]] const std::vector<Arrival>& arrivals() const { return arrivals_; }
  /// Tries again for those who found no room at their teleporter's exit.
  void retry_teleporters();

  void save(WorldState& state) const;
  void restore(const WorldState& state);

 private:
  void redirect(const Entity& mover, const Redirect& redirect);
  void teleport(const Entity& mover, const Arrival& route);
  /// False if it was blocked.
  bool jump_to_exit(const Entity& mover, const Position& to);
  [[nodiscard]] bool is_taken(const Entity& mover, const Position& exit) const;
  [[nodiscard]] std::optional<Tile> teleporter_under(EntityId id) const;
  void forget_teleporters_left(EntityId mover);
  /// Calls `visit(arrival)` for each teleporter's cell that the mover would cover there.
  template <class Visit>
  void for_each_teleporter(const Entity& mover, const Position& at, Visit visit) const;

  Kernel& kernel_;
  std::vector<Arrival> arrivals_;
  std::vector<EntityId> awaiting_exit_;
  std::vector<EntityId> retried_;  ///< Those who were waiting as the tick's retries began.
};

}  // namespace sidestep::sim
