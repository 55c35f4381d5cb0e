#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/tiles/tile_map.hpp"
#include "sim/world/behaviour.hpp"
#include "sim/world/entity_table.hpp"
#include "sim/world/move.hpp"

namespace sidestep::sim {

struct Engine;
struct WorldState;

/// No entity may be so large that it could cover more tiles than this.
inline constexpr int kMaxTilesPerEntity = 1 << 14;
/// A spawn or a tile change is refused when this many notices are under way.
inline constexpr int kMaxChangeDepth = 64;
/// How many spawns and tile changes may be made under one outermost notice.
inline constexpr int kMaxChangesPerNotice = 1 << 14;

/// How often a limit has stopped a chain of notices, over the world's whole life.
struct Refusals {
  std::uint64_t moves = 0;
  std::uint64_t changes = 0;  ///< Spawns and tile changes.
  friend constexpr bool operator==(Refusals, Refusals) = default;
};

/// Entities on a map, and the rules by which they move; see docs/movement.md.
/// The same start and the same calls give the same world everywhere. One thread at a time may use
/// it. A stale id is safe in every call.
class World {
 public:
  explicit World(std::shared_ptr<const TileMap> map, std::uint64_t seed = 0,
                 Behaviours behaviours = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Entities

  /// Asks nobody, so the place may be taken; see `find_free_place`. The notices of its arrival
  /// may have moved or despawned it by the time this returns. Gives the null id if the size is
  /// not positive or is too large, if `at` is beyond `kMaxPixel`, or at a limit on changes.
  EntityId spawn(const EntitySpec& spec, const Position& at);

  /// Cancels its moves and exits all that it had entered. False if it was already gone.
  bool despawn(EntityId id);

  /// `for (const Entity& entity : world.entities())` visits the living, oldest first.
  [[nodiscard]] const EntityTable& entities() const;

  /// Null once the entity is gone. The pointer lasts until the next spawn.
  [[nodiscard]] const Entity* find(EntityId id) const { return entities().find(id); }

  /// False if the entity is gone, or if a remainder is a pixel or more.
  bool set_motion(EntityId id, const Motion& motion);

  // Moves. Each turns the mover to `facing`, if given, even when it is blocked.

  /// Travels pixel by pixel, and may stop partway.
  MoveResult slide(EntityId id, Offset by, std::optional<Facing> facing = {});
  /// Asks only about its two ends, and goes all the way or nowhere.
  MoveResult jump(EntityId id, Offset by, std::optional<Facing> facing = {});
  MoveResult jump_to(EntityId id, const Position& to, std::optional<Facing> facing = {});
  /// Jumps if the distance exceeds both a tile and the mover's `step_size`; otherwise slides.
  MoveResult move(EntityId id, Offset by, std::optional<Facing> facing = {});

  /// The innermost move under way, or null.
  [[nodiscard]] const MoveRecord* current_move() const;
  [[nodiscard]] Refusals refusals() const;

  // Tiles

  /// The map as it was loaded, without this world's changes.
  [[nodiscard]] const TileMap& map() const;
  /// `kOutside` beyond the map's edge.
  [[nodiscard]] TileKindId tile_at(Cell cell) const;
  /// Whether `box` covers a solid pixel of the tiles as they are now, or reaches outside the map.
  [[nodiscard]] bool hits_wall(const Box& box) const;

  /// Whoever is on the cell exits the old tile and enters the new one. False if the map has no
  /// such cell or kind, or at a limit on changes.
  bool set_tile(Cell cell, TileKindId kind);
  /// The tiles that were set since the last call, each once, by row and then column.
  [[nodiscard]] std::vector<Tile> take_changed_tiles();
  /// Every tile that differs from the map, in the same order: what a late joiner needs.
  [[nodiscard]] std::span<const Tile> tile_overlay() const;

  // The whole world

  /// Saved and hashed with the world. Whatever a game leaves to chance should come from here.
  [[nodiscard]] Random& random();

  /// These three are for use between calls, not from a notice. See world_state.hpp.
  [[nodiscard]] WorldState save() const;
  [[nodiscard]] std::uint64_t hash() const;
  /// Gives no notices. False, with nothing changed, if no world on this map could have saved it.
  [[nodiscard]] bool restore(const WorldState& state);

  /// A place where an entity of this size meets no wall, solid entity or trigger: on or near one
  /// of the map's spawn points, or else on open ground, where it avoids sealed pockets if it can.
  /// Draws on `random()`, and does bounded work. Nothing if it finds no room.
  [[nodiscard]] std::optional<Position> find_free_place(Size size);

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace sidestep::sim
