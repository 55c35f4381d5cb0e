#pragma once

#include "sim/tiles/slides.hpp"
#include "sim/tiles/way_round.hpp"

// The grounds that have an up. To sense, the stepper is only asked. To travel is to carry out a
// stride's legs, and say which were stopped.
namespace sidestep::sim {

// What is under a body's feet, on either. These move nothing.

[[nodiscard]] inline bool is_held_up(Stepper& stepper) {
  return !stepper.allows(stepper.step_up(-1));
}

/// Fills in `floor`, `one_way`, `grip`, `pace` and `standing_on`.
[[nodiscard]] Contacts feel_footing(Stepper& stepper);

/// Whether its gait is `kDrop`, and that is all that lets it go down from here.
[[nodiscard]] bool is_dropping_through(Stepper& stepper);

// Isometric worlds; see docs/heights.md.

[[nodiscard]] Contacts sense_on_heights(Stepper& stepper, int wall_reach);
[[nodiscard]] Stopped travel_on_heights(Stepper& stepper, Legs& legs, Fixed up);

// Side view, in which up is north; see docs/side-view.md. A stride goes across first.

[[nodiscard]] Contacts sense_from_the_side(Stepper& stepper, int wall_reach);
[[nodiscard]] Stopped travel_from_the_side(Stepper& stepper, Legs& legs);

/// The way up a stair or a slope, or under a corner, for a step east or west that is refused. Only
/// a body that is `on_foot` has the use of its step height.
[[nodiscard]] std::optional<WayRound> way_over(Stepper& stepper, Heading forward, bool on_foot);

/// Takes one step east or west, over what it can. If `on_foot`, it then keeps to the floor, and
/// `on_foot` is cleared once there is none. False if it was stopped, or cancelled on the way.
[[nodiscard]] bool step_sideways(Stepper& stepper, Heading forward, bool& on_foot);

}  // namespace sidestep::sim
