#pragma once

#include <optional>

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

// The seam between character states, which know no geometry, and each kind of world, which knows no
// states: what `World::sense` tells and what `World::travel` is asked. In side view a velocity has
// only `x` and `up`, and it is the ground that turns `up` into north.

/// What a body touches. It follows from where things are, so it is never saved.
struct Contacts {
  bool floor = false;  ///< Something holds it up. Always so in a top-down world.
  bool ceiling = false;
  bool one_way = false;       ///< All that holds it up can be dropped through.
  bool ladder = false;        ///< Its middle is in line with a ladder that it overlaps.
  bool ladder_below = false;  ///< It stands on the top of one, or within a lip of going down one.
  bool water = false;         ///< Its centre is in water.
  bool submerged = false;     ///< So is its top.
  // These two are empty in a top-down world, and among sectors unless a reach was asked for.
  HeadingSet walls;       ///< The sides that touch what it can neither enter nor step up.
  HeadingSet near_walls;  ///< The same within the reach that was asked for, touching included.
  Fixed grip = Fixed::from_pixels(1);  ///< The floor's: it scales acceleration and friction.
  EntityId standing_on;                ///< Null on tiles and in the air.
  Fixed pace = Fixed::from_pixels(1);  ///< That of its floor, or of the tile that it wades in.
  friend constexpr bool operator==(const Contacts&, const Contacts&) = default;
};

/// How a stride treats the floor.
enum class Gait : std::uint8_t {
  kWalk,   ///< Goes up steps and slopes, and keeps to the floor down them.
  kAir,    ///< Lands on what it meets. Its head slips round corners.
  kDrop,   ///< The same, but passes down through one-way floors, the tops of ladders included.
  kFlight  ///< A projectile's: straight, with no steps or lips.
};

/// One tick of a body's own movement.
struct Stride {
  Velocity step;  ///< How far to go. The ground adds no gravity or friction.
  Gait gait = Gait::kWalk;
  std::optional<Facing> facing;
  /// The axis whose lips it has even on a diagonal, because it is heading nearly along that.
  std::optional<Axis> lip_axis;
  friend constexpr bool operator==(const Stride&, const Stride&) = default;
};

struct Travelled {
  Outcome outcome = Outcome::kRefused;
  /// The step, less what was stopped: a part is unchanged if nothing blocked it (a slope, a stair
  /// or a cancelled move does not), 0 if something did, or turned along a slanted wall.
  Velocity left;
};

}  // namespace sidestep::sim
