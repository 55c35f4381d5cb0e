#pragma once

#include <cstdint>

#include "sim/core/id.hpp"
#include "sim/core/position.hpp"

namespace sidestep::sim {

/// How many moves may be under way at once.
inline constexpr int kMaxMoveDepth = 32;
/// How many moves may start under one outermost move, itself included.
inline constexpr int kMaxMovesPerChain = 1024;
/// A spawn, a resize or a tile change is refused when this many notices are under way.
inline constexpr int kMaxChangeDepth = 64;
/// How many of those may be made under one outermost notice.
inline constexpr int kMaxChangesPerNotice = 1 << 14;
/// How many containers may be around an entity.
inline constexpr int kMaxContainerDepth = 32;

/// How often a limit has stopped a chain of notices, over the world's whole life.
struct Refusals {
  std::uint64_t moves = 0;
  std::uint64_t changes = 0;  ///< Spawns, resizes and tile changes.
  friend constexpr bool operator==(Refusals, Refusals) = default;
};

enum class Outcome : std::uint8_t {
  kDone,       ///< It went the whole way.
  kBlocked,    ///< It fell short.
  kCancelled,  ///< A later move of the same entity, or its despawning, took over.
  kRefused,    ///< It never started: the mover is gone, it is impossible, or a limit was reached.
};

struct MoveResult {
  Outcome outcome = Outcome::kRefused;
  int moved = 0;  ///< In pixels: how far its own steps took it, on the axis where that is more.
  friend constexpr bool operator==(MoveResult, MoveResult) = default;
};

enum class MoveKind : std::uint8_t { kSlide, kJump };

/// A move that is under way. It lasts until that move returns.
struct MoveRecord {
  EntityId mover;
  MoveKind kind = MoveKind::kSlide;
  Position from;
  Position to;  ///< Where it ends if nothing is in the way.
  EntityId from_container;
  EntityId to_container;
  Facing old_facing = Facing::kSouth;
  Facing new_facing = Facing::kSouth;
  int depth = 0;  ///< 1 for an outermost move.
  /// The move, of any entity, from whose notice this one started. Null for an outermost move.
  const MoveRecord* interrupted = nullptr;
  bool cancelled = false;
};

/// A move that has been made, for debugging.
struct TracedMove {
  EntityId mover;
  std::uint64_t born = 0;  ///< The mover's, as is `bound_offset`, since it may be gone by now.
  Point bound_offset;
  MoveKind kind = MoveKind::kSlide;
  Position from;
  Position to;
  int depth = 0;
  MoveResult result;
};

}  // namespace sidestep::sim
