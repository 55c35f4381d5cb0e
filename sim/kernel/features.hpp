#pragma once

#include "sim/game/game.hpp"
#include "sim/kernel/behaviour.hpp"
#include "sim/kernel/course.hpp"

namespace sidestep::sim {

/// All that the kernel and the geometries need from the layers above them. The world provides it.
class Features {
 public:
  /// Before any notice of its arrival.
  virtual void spawned(Entity& entity) = 0;
  /// After the last notice of its despawning. Its slot is about to be free.
  virtual void released(EntityId id) = 0;
  /// Follows the game's own hooks, which may already have made the notice stale.
  virtual void noticed(Notice notice, const Contact& contact) = 0;

  /// Null unless it is alive and on a walk.
  [[nodiscard]] virtual const Walk* walk_of(EntityId id) const = 0;

  /// Nothing unless it is a character.
  [[nodiscard]] virtual std::optional<int> health_of(EntityId id) const = 0;
  /// These three do nothing to an entity that is no character.
  virtual void kill(EntityId id, EntityId killer) = 0;
  virtual void freeze(EntityId id, Ticks ticks) = 0;
  /// A platform has carried it by that much.
  virtual void carried(EntityId id, Waypoint by) = 0;
  /// Those that overlapped the box on the viewer's screen, oldest first, each where it was there.
  /// Nothing if the screen showed the present.
  [[nodiscard]] virtual std::optional<std::vector<Entity>> entities_as_seen(
      const Viewpoint& view, const Box& box, LevelId level) const = 0;

 protected:
  ~Features() = default;
};

}  // namespace sidestep::sim
