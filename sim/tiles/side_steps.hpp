#pragma once

#include <optional>

#include "sim/tiles/way_round.hpp"

// Single steps in side view. Sidesteps come all at once, or gravity would undo them.
namespace sidestep::sim {

/// The way up a stair or a slope, or under a corner, for a step east or west that is refused. Only
/// a body that is `on_foot` has the use of its step height.
[[nodiscard]] std::optional<WayRound> way_over(Stepper& stepper, Heading forward, bool on_foot);

/// The way round a corner by a lip, for a step north or south that is refused. A slope has none,
/// so nothing creeps down one.
[[nodiscard]] std::optional<WayRound> way_past(Stepper& stepper, Heading forward);

/// The way off an edge and down the ladder that is under the body's middle, for a step south that
/// is refused. It is by the lips of the head, so a shaft is as easy to enter from either end.
[[nodiscard]] std::optional<WayRound> way_onto_ladder(Stepper& stepper);

/// Takes one step east or west, over what it can. If `on_foot`, it then keeps to the floor, and
/// `on_foot` is cleared once there is none. False if it was stopped, or cancelled on the way.
[[nodiscard]] bool step_sideways(Stepper& stepper, Heading forward, bool& on_foot);

/// Takes the sidesteps, and says whether the step forward is then allowed.
[[nodiscard]] bool go_round(Stepper& stepper, WayRound way, Heading forward);

}  // namespace sidestep::sim
