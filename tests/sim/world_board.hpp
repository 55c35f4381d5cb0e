#pragma once

#include <memory>
#include <vector>

#include "tests/sim/board.hpp"

namespace sidestep::sim {

/// The real engine, as a `Board`.
class WorldBoard : public Board {
 public:
  /// The referee hears only of the kinds that are flagged. The last tile flag is for the outside.
  WorldBoard(const TileMap& map, Referee& referee, const std::vector<bool>& heard_tiles,
             const std::vector<bool>& heard_entities);

  void spawn(const EntitySpec& spec, Point at) override;
  bool despawn(int entity) override { return world_.despawn(id_of(entity)); }
  MoveResult slide(int entity, Offset by) override { return world_.slide(id_of(entity), by); }
  MoveResult jump(int entity, Offset by) override { return world_.jump(id_of(entity), by); }
  MoveResult move(int entity, Offset by) override { return world_.move(id_of(entity), by); }
  void set_tile(Cell cell, TileKindId kind) override { world_.set_tile(cell, kind); }
  [[nodiscard]] TileKindId tile_at(Cell cell) const override { return world_.tile_at(cell); }
  [[nodiscard]] std::vector<Entity> entities() const override;

  [[nodiscard]] World& world() { return world_; }

  /// Carries on in a new world that is restored from this one's state. False if it was refused.
  [[nodiscard]] bool restart();

 private:
  [[nodiscard]] EntityId id_of(int entity) const;

  std::shared_ptr<const TileMap> map_;
  Behaviours behaviours_;
  World world_;
};

}  // namespace sidestep::sim
