#pragma once

#include <variant>
#include <vector>

#include "sim/tiles/live_tiles.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::sim {

[[nodiscard]] inline bool is_trigger(const TileKind& kind) {
  return !std::holds_alternative<std::monostate>(kind.behaviour);
}

/// Runs the behaviours that a map can give its own tiles: `Redirect` and `Teleport`.
class Triggers {
 public:
  explicit Triggers(const LiveTiles& tiles) : tiles_{tiles} {}

  /// Follows the game's own `Behaviour` for the tile, which may already have made the notice stale.
  void run(World& world, Notice notice, EntityId mover, const Tile& tile);

  [[nodiscard]] const std::vector<Arrival>& arrivals() const { return arrivals_; }
  void restore(const std::vector<Arrival>& arrivals) { arrivals_ = arrivals; }

 private:
  void teleport(World& world, EntityId mover, Point to);
  void forget_teleporters_left(const World& world, EntityId mover);
  [[nodiscard]] const Teleport* teleport_of(const Tile& tile) const;

  const LiveTiles& tiles_;
  std::vector<Arrival> arrivals_;
};

}  // namespace sidestep::sim
