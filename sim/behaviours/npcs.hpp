#pragma once

#include <optional>

#include "sim/navigation/walks.hpp"

namespace sidestep::sim {

/// Lets the entities that `Wander`, `Follow` or `Flee` choose their walks.
class Npcs {
 public:
  Npcs(Kernel& kernel, Walks& walks);

  void spawned(const Entity& entity);
  void release(EntityId id) { homes_.erase(id.slot); }
  /// Nothing moves.
  void run();

  void save(WorldState& state) const;
  void restore(const WorldState& state);

 private:
  void think(const Entity& npc, const ReadyMade& nature);
  std::optional<Course> whim_of(const Entity& npc, const Wander& wander);

  Kernel& kernel_;
  Walks& walks_;
  bool any_;
  BySlot<Position> homes_;
};

}  // namespace sidestep::sim
