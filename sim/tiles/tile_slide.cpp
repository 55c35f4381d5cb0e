#include "sim/core/aim.hpp"
#include "sim/tiles/slides.hpp"

namespace sidestep::sim {
namespace {

/// Each step is a whole tile, so no notice can leave the mover off the grid.
class TileSlide {
 public:
  explicit TileSlide(Stepper& stepper) : stepper_{stepper} {}

  void run(Leg& first, Leg& second) {
    // The time of the first axis's next step less that of the second's, as for a diagonal slide.
    std::int64_t lead = 0;
    while ((first.fell_short() || second.fell_short()) && !stepper_.cancelled()) {
      const bool both = first.fell_short() && second.fell_short();
      const bool edge_slide = stepper_.entity().spec.edge_slide;
      if (both && lead == 0 && !edge_slide && !insist(first, &second)) return;

      Leg* leg = (both ? lead <= 0 : first.fell_short()) ? &first : &second;
      if (!insist(*leg)) {
        leg = leg == &first ? &second : &first;
        if (!both || !edge_slide || stepper_.cancelled() || !insist(*leg)) return;
      }
      if (both) lead += leg == &first ? tiles_in(second) : -tiles_in(first);
      leg->taken += length(*leg);
      stepper_.take({stepper_.box(), beyond(stepper_.box(), *leg), leg->heading});
    }
  }

 private:
  [[nodiscard]] int length(const Leg& leg) const {
    return side_along(stepper_.map().tile, leg.heading);
  }

  /// No map is wider than this, and sums of them fit.
  [[nodiscard]] std::int64_t tiles_in(const Leg& leg) const {
    return std::min<std::int64_t>(leg.pixels / length(leg), 2 * kMaxPixel);
  }

  [[nodiscard]] Box beyond(const Box& box, const Leg& leg) const {
    return shifted(box, leg.heading, length(leg));
  }

  std::optional<Step> first_refusal(const Leg& leg, const Leg* then) {
    const Box start = stepper_.box();
    const std::optional<Step> refused = stepper_.first_refusal(start, leg.heading, length(leg));
    if (refused || !then) return refused;
    return stepper_.first_refusal(beyond(start, leg), then->heading, length(*then));
  }

  /// Whether one tile along `leg` is allowed, and then one along `then`, with a second try.
  bool insist(const Leg& leg, const Leg* then = nullptr) {
    return stepper_.insist([&] { return first_refusal(leg, then); });
  }

  Stepper& stepper_;
};

}  // namespace

MoveResult slide_by_tiles(Stepper& stepper, Offset by) {
  Entity& entity = stepper.entity();
  Fixed none;
  Leg x = start_leg(Axis::kHorizontal, by.x, none);
  Leg y = start_leg(Axis::kVertical, by.y, none);
  const Fixed speed = speed_of(entity.spec);
  if (first_axis(entity) == Axis::kHorizontal) {
    TileSlide{stepper}.run(x, y);
  } else {
    TileSlide{stepper}.run(y, x);
  }
  if (!stepper.cancelled() && stepper.moved() > 0) {
    stepper.entity().motion.glide_ticks =
        ticks_to_cover(Fixed::from_pixels(stepper.moved()), speed);
  }
  return {x.fell_short() || y.fell_short() ? Outcome::kBlocked : Outcome::kDone, stepper.moved()};
}

}  // namespace sidestep::sim
