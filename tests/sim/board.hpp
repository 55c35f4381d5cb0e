#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "sim/world/world.hpp"

namespace sidestep::sim {

/// A tile or an entity, named in a way that two engines can share. Entities are numbered in order
/// of spawning. Sorts as the rules list things.
struct Piece {
  int entity = -1;  ///< -1 for a tile.
  int row = 0;
  int column = 0;
  TileKindId kind = 0;

  [[nodiscard]] bool is_tile() const { return entity < 0; }
  friend auto operator<=>(const Piece&, const Piece&) = default;
};

/// A game's questions and notices.
class Referee {
 public:
  virtual ~Referee() = default;
  [[nodiscard]] virtual bool answer(bool entering, int mover, const Piece& piece,
                                    std::optional<Heading> heading, bool usual) const = 0;
  virtual void hear(Notice notice, int mover, const Piece& piece) = 0;
};

/// An engine under test.
class Board {
 public:
  virtual ~Board() = default;
  virtual void spawn(const EntitySpec& spec, Point at) = 0;
  virtual bool despawn(int entity) = 0;
  virtual MoveResult slide(int entity, Offset by) = 0;
  virtual MoveResult jump(int entity, Offset by) = 0;
  virtual MoveResult move(int entity, Offset by) = 0;
  virtual void set_tile(Cell cell, TileKindId kind) = 0;

  [[nodiscard]] virtual TileKindId tile_at(Cell cell) const = 0;
  /// The living, oldest first. `born` is the entity's number.
  [[nodiscard]] virtual std::vector<Entity> entities() const = 0;
};

}  // namespace sidestep::sim
