#pragma once

#include "sim/behaviours/contacts.hpp"
#include "sim/behaviours/npcs.hpp"
#include "sim/behaviours/plates.hpp"
#include "sim/characters/characters.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

[[nodiscard]] Rulebook rulebook_of(const Game& game, Behaviours hooks);

/// The inside of a `World`: the kernel, and each feature with its own state.
struct WorldParts final : Features {
  WorldParts(std::shared_ptr<const Game> game, std::uint64_t seed, Behaviours hooks);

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
  PushesAndPickups pushes_and_pickups{kernel};
  Npcs npcs{kernel, walks};
  PlatesAndDoors plates_and_doors{kernel};
  Characters characters{kernel, walks};
  Table room_data;
  Table host_data;
};

}  // namespace sidestep::sim
