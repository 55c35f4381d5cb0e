#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "sim/predict/payloads.hpp"
#include "sim/predict/sector_tracker.hpp"

namespace sidestep::sim {

/// An entity in a client's view.
struct VisibleEntity {
  std::uint32_t id = 0;  ///< The wire's, which rises with each spawn.
  Point corner;
  int elevation = 0;
  Facing facing = Facing::kSouth;
  Body body;
};

/// A real `World`, filled with as much of the server's as one client is shown.
///
/// It guesses nothing. NPCs stand still in it, as do other players, whatever falls, and a door
/// that answers to a plate out of sight. Platforms, floors and ceilings keep to their timetables.
class Replica {
 public:
  explicit Replica(const Game& game);

  /// Takes effect at the first `reset` to that tick or later. False if the game has no such tile.
  bool set_tile(std::uint32_t tick, const Tile& tile);

  [[nodiscard]] SectorTracker& sectors() { return sectors_; }

  /// Goes to what a snapshot shows. `others` may be in any order. False if no world could hold it.
  bool reset(std::uint32_t tick, std::uint32_t own_id, const OwnState& own,
             const Intent& last_intent, std::vector<VisibleEntity> others);

  /// The world's id for an entity of the last `reset`; null if it had none.
  [[nodiscard]] EntityId find(std::uint32_t id) const;
  [[nodiscard]] static std::uint32_t wire_id(const Entity& entity) {
    return static_cast<std::uint32_t>(entity.born);
  }

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const World& world() const { return world_; }

 private:
  struct TileChange {
    std::uint32_t tick = 0;
    Tile tile;
  };

  void change_tiles(std::uint32_t tick);
  TileMap& own_map(LevelId level);
  void freeze_doors_with_unseen_plates(const Entity& own, std::vector<VisibleEntity>& others) const;

  /// Each kind of door has a twin that never opens or shuts: its id, by the door's.
  std::map<EntityKindId, EntityKindId> frozen_doors_;
  std::shared_ptr<Game> game_;
  World world_{game_};
  SectorTracker sectors_{*game_};
  std::vector<TileChange> waiting_;
  /// Copies of the maps whose tiles have changed. The changes are written into these, since as the
  /// world's overlay they would all be put back at every `reset`.
  std::map<LevelId, std::shared_ptr<TileMap>> own_maps_;
  std::vector<std::uint32_t> ids_;  ///< Rising; by slot.
};

}  // namespace sidestep::sim
