#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "sim/tiles/live_tiles.hpp"
#include "sim/tiles/surroundings.hpp"
#include "sim/tiles/triggers.hpp"
#include "sim/world/ledger.hpp"
#include "sim/world/move.hpp"

namespace sidestep::sim {

/// The lists that one move works in. They are kept, so that a warm move allocates nothing.
struct MoveScratch {
  Surroundings surroundings;
  std::vector<Thing> bumped;
};

/// The seam between a world and its kind of map: all that `World` asks of tiles, it asks here.
/// The world starts and ends moves and gives notices; this decides where a mover gets to, and
/// tells the ledger what it came to overlap.
class TileGeometry {
 public:
  TileGeometry(Engine& engine, std::shared_ptr<const TileMap> map);

  [[nodiscard]] const LiveTiles& tiles() const { return tiles_; }

  /// Whether an entity can exist like that. What else is there plays no part.
  [[nodiscard]] bool can_hold(Size size, const Position& position) const;
  /// Where an entity that is asked for at `position` starts, if it can exist at all.
  [[nodiscard]] std::optional<Position> spawn_place(Size size, const Position& position) const;
  /// Tells the ledger of all that an entity overlaps, as it arrives in the world or leaves it.
  void record_overlaps(const Entity& entity, Ledger::Overlap change);

  [[nodiscard]] bool is_beyond_a_step(const EntitySpec& spec, Offset by) const;
  /// These carry out the innermost move, and fill in its `to`. The caller sees to cancellation.
  MoveResult slide(MoveRecord& move, Offset by);
  MoveResult jump(MoveRecord& move, const Position& to);

  /// Does what the map itself says that a tile does on this notice.
  void run_trigger(Notice notice, EntityId mover, const Tile& tile);

  bool set_tile(const Tile& tile);
  [[nodiscard]] std::vector<Tile> take_changed_tiles() { return tiles_.take_changes(); }

  void save(WorldState& state) const;
  /// False, with nothing changed, if the state does not suit the map.
  [[nodiscard]] bool restore(const WorldState& state);

 private:
  Engine& engine_;
  LiveTiles tiles_;
  Triggers triggers_;
  /// By the depth of the move. Spawning and despawning use the first.
  std::array<MoveScratch, kMaxMoveDepth + 1> scratch_;
};

}  // namespace sidestep::sim
