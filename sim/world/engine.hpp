#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/tiles/tile_geometry.hpp"
#include "sim/world/entity_grid.hpp"
#include "sim/world/ledger.hpp"
#include "sim/world/move_chain.hpp"
#include "sim/world/world.hpp"

namespace sidestep::sim {

/// The inside of a `World`. All but `geometry` would be the same for any kind of map.
struct Engine {
  Engine(World& owner, std::shared_ptr<const TileMap> map, std::uint64_t seed, Behaviours hooks);

  /// Tells the ledger of a change in the truth. Whoever calls this must then settle the entity.
  void record(const Entity& entity, const Thing& thing, Ledger::Overlap change);

  /// Gives the entity's notices until the ledger agrees with the truth about it.
  void settle(EntityId id) {
    if (!ledger.is_settled(id)) give_notices(id);
  }

  void notify(Notice notice, const Contact& contact);

  /// Counts a spawn or a tile change against the limits, and says whether it may go ahead.
  [[nodiscard]] bool admit_change();

  [[nodiscard]] Behaviour* of_tile(TileKindId kind) const {
    if (kind == kOutside) return behaviours.outside.get();
    if (behaviours.tiles.empty()) return nullptr;
    return kind < behaviours.tiles[0].size() ? behaviours.tiles[0][kind].get() : nullptr;
  }
  [[nodiscard]] Behaviour* of_entity(EntityKindId kind) const {
    return kind < behaviours.entities.size() ? behaviours.entities[kind].get() : nullptr;
  }

  World* world;  ///< What hooks are handed.
  Behaviours behaviours;
  EntityTable entities;
  EntityGrid grid;
  Ledger ledger;
  MoveChain chain;
  TileGeometry geometry;
  Random random;
  Refusals refusals;

  /// Rises whenever anything but a move's own steps may have changed what is where.
  std::uint64_t revision = 0;
  int notice_depth = 0;
  /// Despawned so deep in other notices that their own must wait.
  std::vector<EntityId> late_despawns;

 private:
  void give_notices(EntityId id);

  int changes_ = 0;
};

[[nodiscard]] bool is_valid(const EntitySpec& spec);
[[nodiscard]] bool is_valid(const Motion& motion);

}  // namespace sidestep::sim
