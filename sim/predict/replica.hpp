#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "sim/predict/map_editor.hpp"
#include "sim/predict/visible_entity.hpp"

namespace sidestep::sim {

/// A real `World`, filled with as much of the server's as one client is shown.
///
/// It guesses nothing. NPCs stand still in it, as do other players, whatever falls, and a door
/// that answers to a plate out of sight. Platforms, floors and ceilings keep to their timetables.
class Replica {
 public:
  explicit Replica(const Game& game);

  /// Each says what was true after that tick. False if the game has no such tile, sector or line.
  bool set_tile(std::uint32_t tick, const Tile& tile);
  bool set_plane(std::uint32_t tick, const SectorState& state);
  bool spend_line(std::uint32_t tick, Line line);

  /// Goes to what a snapshot shows. `others` may be in any order. Ticks must not go backward.
  /// False if no world could hold it.
  bool reset(std::uint32_t tick, std::uint32_t own_id, const OwnState& own,
             const Intent& last_intent, std::vector<VisibleEntity> others);

  /// After a `reset`: adds what a script may read of an entity.
  void describe(EntityId id, const Table& properties, const Appearance& looks);
  /// They stay through every `reset`.
  void set_behaviours(Behaviours behaviours);

  /// Until the next `reset`, the entity goes by this id.
  void name_spawn(EntityId entity, std::uint32_t provisional_id);
  /// The world's id for an entity of the last `reset`, or for a named spawn; null if there is none.
  [[nodiscard]] EntityId find(std::uint32_t id) const;
  /// The other way round. 0 for one that has been spawned here, and not named.
  [[nodiscard]] std::uint32_t id_of(EntityId entity) const;
  /// The server's id for an entity of the last `reset`.
  [[nodiscard]] static std::uint32_t wire_id(const Entity& entity) {
    return static_cast<std::uint32_t>(entity.born + 1);
  }

  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const World& world() const { return world_; }

 private:
  template <class News>
  struct Report {
    std::uint32_t tick = 0;
    News news;
  };
  using Key = std::pair<LevelId, std::uint32_t>;  ///< In the order that a world saves.

  void change_tiles(std::uint32_t tick);
  void add_sectors(std::uint32_t tick, WorldState& state);
  void add_entities(std::uint32_t own_id, const OwnState& own, std::vector<VisibleEntity>& all,
                    WorldState& state, CharactersState& characters);
  void freeze_doors_with_unseen_plates(const Entity& own, std::vector<VisibleEntity>& others) const;

  /// By kind. That of a door has a twin that never opens or shuts, and any other has 0.
  std::vector<EntityKindId> frozen_doors_;
  std::shared_ptr<const Game> game_;
  World world_{game_};
  Behaviours behaviours_;
  MapEditor editor_;
  std::vector<Report<Tile>> tiles_;
  std::map<Key, Report<SectorState>> planes_;
  std::map<Key, std::uint32_t> spent_at_;
  std::vector<std::uint32_t> ids_;  ///< Rising; by slot.
  std::vector<std::pair<std::uint32_t, EntityId>> spawns_;
};

}  // namespace sidestep::sim
