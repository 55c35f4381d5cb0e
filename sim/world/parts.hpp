#pragma once

#include "sim/behaviours/ready_made_behaviours.hpp"
#include "sim/characters/characters.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

/// The inside of a `World`: the kernel, and each feature with its own state.
struct WorldParts final : Features {
  WorldParts(std::shared_ptr<const Game> game, std::uint64_t seed, Behaviours hooks);

  /// Fills in the kernel's rulebook afresh.
  void set_rules(Behaviours hooks);

  void spawned(Entity& entity) override;
  void released(EntityId id) override;
  void noticed(Notice notice, const Contact& contact) override;
  [[nodiscard]] const Walk* walk_of(EntityId id) const override { return walks.find(id); }
  [[nodiscard]] std::optional<int> health_of(EntityId id) const override;
  void kill(EntityId id, EntityId killer) override;
  void freeze(EntityId id, Ticks ticks) override;
  void carried(EntityId id, Waypoint by) override;

  Kernel kernel;
  Walks walks{kernel};
  ReadyMadeBehaviours ready_made{kernel, walks};
  Characters characters{kernel, walks};
  Table room_data;
  Table host_data;
};

}  // namespace sidestep::sim
