#pragma once

#include <optional>

#include "sim/core/id.hpp"
#include "sim/core/move.hpp"
#include "sim/core/position.hpp"

// The seam between character states, which know no geometry, and each kind of world, which knows no
// states: what `World::sense` tells and what `World::travel` is asked. In side view a velocity has
// only `x` and `up`, and it is the ground that turns `up` into north.
namespace sidestep::sim {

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
