#include "sim/core/aim.hpp"
#include "sim/tiles/slides.hpp"

namespace sidestep::sim {
namespace {

int tile_along(const Stepper& stepper, const Leg& leg) {
  return side_along(stepper.map().tile, leg.heading);
}

/// Whether one tile along `leg` is allowed, and then one along `then`, with a second try.
bool insist_on_tile(Stepper& stepper, const Leg& leg, const Leg* then = nullptr) {
  return stepper.insist([&] {
    const int side = tile_along(stepper, leg);
    const std::optional<Step> refused = stepper.first_refusal(stepper.box(), leg.heading, side);
    if (refused || !then) return refused;
    const Box bend = shifted(stepper.box(), leg.heading, side);
    return stepper.first_refusal(bend, then->heading, tile_along(stepper, *then));
  });
}

/// Each step is a whole tile, so no notice can leave the mover off the grid.
void step_by_tiles(Stepper& stepper, Leg& first, Leg& second) {
  // No map is wider than this, and sums of them fit.
  const auto tiles_in = [&](const Leg& leg) {
    return std::min<std::int64_t>(leg.pixels / tile_along(stepper, leg), 2 * kMaxPixel);
  };
  // The time of the first axis's next step less that of the second's, as for a diagonal slide.
  std::int64_t lead = 0;
  while ((first.fell_short() || second.fell_short()) && !stepper.cancelled()) {
    const bool both = first.fell_short() && second.fell_short();
    const bool edge_slide = stepper.entity().spec.edge_slide;
    if (both && lead == 0 && !edge_slide && !insist_on_tile(stepper, first, &second)) return;

    Leg* leg = (both ? lead <= 0 : first.fell_short()) ? &first : &second;
    if (!insist_on_tile(stepper, *leg)) {
      leg = leg == &first ? &second : &first;
      if (!both || !edge_slide || stepper.cancelled() || !insist_on_tile(stepper, *leg)) return;
    }
    if (both) lead += leg == &first ? tiles_in(second) : -tiles_in(first);
    const int side = tile_along(stepper, *leg);
    leg->taken += side;
    stepper.take({stepper.box(), shifted(stepper.box(), leg->heading, side), leg->heading});
  }
}

}  // namespace

MoveResult slide_by_tiles(Stepper& stepper, Offset by) {
  Entity& entity = stepper.entity();
  Fixed none;
  Leg x = start_leg(Axis::kHorizontal, by.x, none);
  Leg y = start_leg(Axis::kVertical, by.y, none);
  const Fixed speed = speed_of(entity.spec);
  const bool x_first = first_axis(entity) == Axis::kHorizontal;
  step_by_tiles(stepper, x_first ? x : y, x_first ? y : x);
  if (!stepper.cancelled() && stepper.moved() > 0) {
    stepper.entity().motion.glide_ticks =
        ticks_to_cover(Fixed::from_pixels(stepper.moved()), speed);
  }
  return {x.fell_short() || y.fell_short() ? Outcome::kBlocked : Outcome::kDone, stepper.moved()};
}

}  // namespace sidestep::sim
