#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/world/thing.hpp"

namespace sidestep::sim {

class World;

/// A step or a jump that has not happened yet, and may never happen.
struct Question {
  EntityId mover;
  Thing thing;
  Box from;  ///< When the engine looks ahead, this is not where the mover is now.
  Box to;
  std::optional<Heading> heading;  ///< A jump has none.
  bool usual_answer = true;        ///< What solidity and the map's one-way rules say.
};

/// The first four are in the order in which an entity is settled.
enum class Notice : std::uint8_t { kExited, kUncrossed, kEntered, kCrossed, kBumped };

struct Contact {
  EntityId mover;
  Thing thing;
};

/// What a kind of tile or entity does when a mover meets one. Called on the world's thread.
/// Tiles are entered and exited; entities are crossed and uncrossed. Nothing here may throw.
class Behaviour {
 public:
  virtual ~Behaviour() = default;

  /// Questions only read. They may be asked ahead of time, and more than once.
  [[nodiscard]] virtual bool may_enter(const World&, const Question& question) const {
    return question.usual_answer;
  }
  [[nodiscard]] virtual bool may_exit(const World&, const Question& question) const {
    return question.usual_answer;
  }
  [[nodiscard]] virtual bool may_cross(const World&, const Question& question) const {
    return question.usual_answer;
  }
  [[nodiscard]] virtual bool may_uncross(const World&, const Question& question) const {
    return question.usual_answer;
  }

  /// Notices run in the middle of a move, and may do anything. Moving `Contact::mover` cancels
  /// that move.
  virtual void entered(World&, const Contact&) {}
  virtual void exited(World&, const Contact&) {}
  virtual void crossed(World&, const Contact&) {}
  virtual void uncrossed(World&, const Contact&) {}
  virtual void bumped(World&, const Contact&) {}
};

/// A world's behaviours. A kind that has none, being null or past the end, costs nothing.
struct Behaviours {
  std::vector<std::shared_ptr<Behaviour>> tiles;     ///< By `TileKindId`.
  std::vector<std::shared_ptr<Behaviour>> entities;  ///< By `EntityKind`.
  /// For the tiles beyond the map's edge. They refuse entry without asking it.
  std::shared_ptr<Behaviour> outside;

  [[nodiscard]] Behaviour* of_tile(TileKindId kind) const {
    if (kind == kOutside) return outside.get();
    return kind < tiles.size() ? tiles[kind].get() : nullptr;
  }
  [[nodiscard]] Behaviour* of_entity(std::uint16_t kind) const {
    return kind < entities.size() ? entities[kind].get() : nullptr;
  }
};

}  // namespace sidestep::sim
