#include "sim/tiles/slides.hpp"
#include "sim/tiles/way_round.hpp"

namespace sidestep::sim {
namespace {

/// A leg, with its progress through the timetable of steps.
struct Track {
  Leg& leg;
  std::int64_t due = leg.pixels;  ///< The steps whose time has yet to come.
  std::int64_t sidesteps = 0;
  bool owed = false;

  [[nodiscard]] bool idle() const { return leg.pixels == 0; }
};

class DiagonalSlide {
 public:
  DiagonalSlide(Stepper& stepper, Leg& first, Leg& second)
      : stepper_{stepper}, first_{first}, second_{second} {}

  void run_along_edges() {
    for (Track* track : {&first_, &second_}) {
      track->owed = track->idle() && !stepper_.allows(track->leg.heading) && can_borrow(*track);
    }
    while (first_.due + second_.due > 0 && !stepper_.cancelled()) {
      Track& track = next();
      Track& other = other_than(track);
      if (track.owed) {
        if (other.owed || other.due == 0) return;
        pass(track, due_before_other(track));
        continue;
      }
      pass(track, 1);
      track.owed = !try_due_step(track);
      if (!track.owed && other.owed && !stepper_.cancelled()) other.owed = !try_step(other);
    }
  }

  void run_until_refused() {
    for (const Track* track : {&first_, &second_}) {
      if (track->idle() && !is_allowed(track->leg.heading)) return;
    }
    while (first_.due + second_.due > 0 && !stepper_.cancelled()) {
      if (slip_round_corner(first_) || slip_round_corner(second_)) return;
      if (lead_ == 0 && first_.due > 0 && second_.due > 0 && !is_pair_allowed()) return;
      Track& track = next();
      pass(track, 1);
      if (!try_step(track)) return;
    }
  }

 private:
  // The timetable

  Track& next() { return first_.due > 0 && (second_.due == 0 || lead_ <= 0) ? first_ : second_; }
  Track& other_than(const Track& track) { return &track == &first_ ? second_ : first_; }

  void pass(Track& track, std::int64_t steps) {
    track.due -= steps;
    lead_ += &track == &first_ ? steps * second_.leg.pixels : -steps * first_.leg.pixels;
  }

  /// Counted, not walked through, since there may be trillions. It must be the track's turn.
  [[nodiscard]] std::int64_t due_before_other(const Track& track) const {
    return 1 + (&track == &first_ ? -lead_ / second_.leg.pixels : (lead_ - 1) / first_.leg.pixels);
  }

  // Steps

  bool is_allowed(Heading heading) { return stepper_.allows(heading) || stepper_.insist(heading); }

  bool try_step(Track& track) {
    if (!is_allowed(track.leg.heading)) return false;
    take(track);
    return true;
  }

  /// Unlike an owed step, a due one may follow a slope.
  bool try_due_step(Track& track) {
    if (!stepper_.allows(track.leg.heading)) {
      if (const auto way = way_along_wall(track)) {
        track.sidesteps += way->pixels;
        // All at once, or the other axis's next step would undo them.
        return take_sidesteps(stepper_, *way) && try_step(track);
      }
      if (slip_round_corner(track)) return true;
      if (!stepper_.insist(track.leg.heading)) return false;
    }
    take(track);
    return true;
  }

  /// True if a lip can help. The rest of the slide is then straight, or the other axis would undo
  /// the sidesteps.
  bool slip_round_corner(Track& track) {
    Leg& leg = track.leg;
    if (!leg.has_lips || !leg.fell_short() || !way_round_corner(stepper_, leg.heading))
      return false;
    slide_straight(stepper_, leg);
    first_.due = second_.due = 0;
    other_than(track).owed = false;
    return true;
  }

  void take(Track& track) {
    if (track.idle()) {
      remainder(track).raw -= sign_of(track.leg.heading) * Fixed::kOne;
    } else {
      ++track.leg.taken;
    }
    stepper_.take(track.leg.heading);
  }

  Fixed& remainder(const Track& track) {
    return stepper_.entity().motion.remainder[axis_of(track.leg.heading)];
  }

  bool can_borrow(const Track& track) {
    return remainder(track).raw * sign_of(track.leg.heading) > 0;
  }

  bool is_pair_allowed() {
    return stepper_.insist([&]() -> std::optional<Step> {
      const Step one = step_from(stepper_.box(), first_.leg.heading);
      if (!stepper_.allows(one)) return one;
      const Step two = step_from(one.to, second_.leg.heading);
      return stepper_.allows(two) ? std::nullopt : std::optional{two};
    });
  }

  // Slopes

  std::optional<WayRound> way_along_wall(const Track& track) {
    const Leg& leg = track.leg;
    const Leg& other = other_than(track).leg;
    if (track.sidesteps >= leg.pixels || !meets_slope(stepper_, leg.heading)) return std::nullopt;

    if (stepper_.allows(other.heading)) {
      // The wall leads the way that the other axis is going. Hurry that axis, but only up to the
      // pace of this one.
      const auto way = way_along_slope(stepper_, leg.heading, other.heading);
      const bool affordable = way && other.pixels + track.sidesteps + way->pixels <= leg.pixels;
      return affordable ? way : std::nullopt;
    }
    // Wedged in one of the notches that a slope's pixels make.
    const auto way = way_along_slope(stepper_, leg.heading, opposite(other.heading));
    return way && gains_ground(leg, other, *way) ? way : std::nullopt;
  }

  /// Whether backing off on the other axis frees enough steps on this one to leave the mover
  /// further along its request. So it never rocks between two notches.
  bool gains_ground(const Leg& leg, const Leg& other, WayRound way) {
    // Scaled down so that the longest requests cannot overflow.
    const std::int64_t lost = other.request / kMaxSlopeLimit * way.pixels;
    Step step = step_from(shifted(stepper_.box(), way.side, way.pixels), leg.heading);
    stepper_.look(hull(stepper_.box(), shifted(step.from, leg.heading, kLongestTread)));
    for (int run = 1; run <= kLongestTread && stepper_.allows(step); ++run) {
      if (leg.request / kMaxSlopeLimit * run > lost) return true;
      step = step_from(step.to, leg.heading);
    }
    return false;
  }

  static constexpr int kLongestTread = 16;

  Stepper& stepper_;
  Track first_;
  Track second_;
  /// The time of the first axis's next step less that of the second's, times both their lengths.
  std::int64_t lead_ = 0;
};

}  // namespace

void slide_diagonally(Stepper& stepper, Leg& first, Leg& second) {
  DiagonalSlide slide{stepper, first, second};
  if (stepper.entity().spec.edge_slide) {
    slide.run_along_edges();
  } else {
    slide.run_until_refused();
  }
}

}  // namespace sidestep::sim
