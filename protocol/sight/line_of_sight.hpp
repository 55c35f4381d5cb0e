#pragma once

#include <variant>

#include "protocol/sight/sector_sight.hpp"
#include "protocol/sight/tile_sight.hpp"
#include "sim/world/world.hpp"

namespace sidestep::protocol {

/// A copy of all that stops sight in a room, which any number of threads may read between updates.
/// No result of a game depends on it.
class LineOfSight {
 public:
  /// The game must outlive it.
  explicit LineOfSight(const sim::Game& game);

  /// Call it after each tick, with the tiles that have changed.
  void update(const sim::World& world, std::span<const sim::Tile> changed);

  [[nodiscard]] bool is_clear(sim::LevelId level, const Sightline& line) const;

  /// Not platforms that follow a path. Clients draw those ahead of time, even out of a wall.
  [[nodiscard]] bool can_hide(std::uint32_t kind) const;

  /// A player as a viewer, given how they are moving now. It has no target yet.
  [[nodiscard]] Sightline looking_from(const sim::World& world, const sim::Entity& player) const;
  /// For how many ticks an answer is good enough: a power of two.
  [[nodiscard]] std::uint32_t ticks_between_looks() const { return ticks_between_looks_; }

 private:
  struct ShutDoor {
    sim::EntityId id;
    sim::LevelId level = 0;
    sim::Box box;
    friend bool operator==(const ShutDoor&, const ShutDoor&) = default;
  };

  [[nodiscard]] bool is_shut_door(const sim::Entity& entity) const;
  void update_doors(const sim::World& world);
  void update_cells(const sim::World& world, sim::LevelId level, const sim::Box& area);
  void update_planes(const sim::World& world);

  const sim::Game* game_;
  std::uint32_t ticks_between_looks_;
  std::vector<std::variant<TileWalls, SectorWalls>> levels_;
  bool has_doors_;
  std::vector<ShutDoor> doors_;     ///< By the entity's slot.
  std::vector<sim::Sector> moved_;  ///< Those that are not as their maps have them.
};

}  // namespace sidestep::protocol
