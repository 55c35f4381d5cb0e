#pragma once

#include <cstdint>
#include <vector>

#include "sim/world/world.hpp"

namespace sidestep::sim {

/// A small world from one seed. Most of it is plain walls and plain bodies, with a sprinkling of
/// each thing that a plain slide must leave to a stepper.
class Jumble {
 public:
  explicit Jumble(std::uint64_t seed);

  /// Takes one action. Gives its notices and results, and the work and hash that it left.
  std::vector<std::uint64_t> play_turn();
  [[nodiscard]] World& world() { return world_; }

 private:
  class Listener;

  bool one_in(int chances) { return random_.below(chances) == 0; }
  TileMap any_map();
  std::shared_ptr<const Game> any_game();
  Behaviours any_behaviours();
  void spawn();
  EntityId any_entity() { return ids_[random_.below(ids_.size())]; }
  Cell any_cell();
  Offset any_offset();
  void move(EntityId id);

  Random random_;
  std::vector<std::uint64_t> log_;
  std::vector<EntityId> ids_;
  int nested_moves_left_ = 0;
  World world_;
};

}  // namespace sidestep::sim
