#include "sim/tiles/plain_slide.hpp"

#include "sim/tiles/plain_walls.hpp"
#include "sim/tiles/way_round.hpp"

namespace sidestep::sim {
namespace {

/// Works out where a slide ends among walls that it does not start in. It moves nothing.
class PlainSlide {
 public:
  PlainSlide(const PlainWalls& walls, const Entity& mover, const Box& start)
      : walls_{walls}, mover_{mover}, box_{start} {}

  [[nodiscard]] const Box& box() const { return box_; }
  /// How often a stepper would have called `look`, after the one with which any slide starts.
  [[nodiscard]] int looks() const { return looks_; }

  /// False if it takes a stepper.
  [[nodiscard]] bool run(const Legs& legs, Gait gait) {
    const auto& [x, y] = legs;
    if (x.request == 0 || y.request == 0) return run_straight(x.request != 0 ? x : y, gait);
    const auto is_usual = [](const Leg& leg) { return leg.pixels > 0 && !leg.has_lips; };
    if (!mover_.spec.edge_slide || !is_usual(x) || !is_usual(y)) return false;
    run_along_edges(x, y);
    return true;
  }

 private:
  bool advance(Point unit) {
    const Box next = shifted(box_, unit);
    if (walls_.overlap(next)) return false;
    box_ = next;
    return true;
  }

  /// As `slide_straight`. It always ends at a wall, since only those in its way were gathered.
  bool run_straight(const Leg& leg, Gait gait) {
    const Point unit = toward(leg.heading, 1);
    while (advance(unit)) continue;
    looks_ += 3;  // To glide, to ask about the refused step, and to bump.
    const EdgeLips lips = mover_.spec.lips[leg.heading];
    if (lips == EdgeLips{} || gait == Gait::kFlight) return true;
    ++looks_;
    const Step step = step_from(box_, leg.heading);
    return !way_past(walls_.extent_in(step.to, across(axis_of(leg.heading))), step, lips);
  }

  /// As `slide_diagonally`.
  void run_along_edges(const Leg& x, const Leg& y) {
    struct AxisState {
      Point unit;
      bool owed = false;
    };
    const auto try_step = [&](AxisState& axis) {
      looks_ += 2;  // To ask, and then to take the step or to bump.
      axis.owed = !advance(axis.unit);
    };
    const auto take_turn = [&](AxisState& axis, AxisState& other) {
      if (axis.owed) return;
      try_step(axis);
      if (!axis.owed && other.owed) try_step(other);
    };
    AxisState along{{sign_of(x.heading), 0}};
    AxisState down{{0, sign_of(y.heading)}};
    // The time of the next step along less that of the next step down. The 1 breaks their ties.
    std::int64_t lead = first_axis(mover_) == Axis::kHorizontal ? 0 : 1;
    for (std::int64_t due = x.pixels + y.pixels; due > 0; --due) {
      if (lead <= 0) {
        take_turn(along, down);
        lead += y.pixels;
      } else {
        take_turn(down, along);
        lead -= x.pixels;
      }
    }
  }

  const PlainWalls& walls_;
  const Entity& mover_;
  Box box_;
  int looks_ = 0;
};

/// A refused step then looks further afield.
bool may_meet_slopes(const Kernel& kernel, const Entity& mover) {
  return mover.spec.slope_limit > 0 &&
         !live_tiles(kernel, mover.position.level).map().shapes.empty();
}

}  // namespace

bool try_plain_slide(Kernel& kernel, Entity& mover, Legs& legs, Gait gait) {
  auto& [x, y] = legs;
  if (std::max(x.pixels, y.pixels) > Stepper::kStride || !kernel.ledger.is_settled(mover.id) ||
      kernel.has_contents(mover)) {
    return false;
  }
  const Box start = mover.box();
  const Point reach = legs.reach();
  PlainWalls& walls = tile_geometry(kernel).plain_walls();
  if (!walls.gather(kernel, mover, hull(start, shifted(start, reach)))) return false;

  // An idle leg looks a pixel ahead, but does not go there.
  Box end = shifted(start, {x.pixels > 0 ? reach.x : 0, y.pixels > 0 ? reach.y : 0});
  Work work = walls.work() + 1 + walls.size();  // With the first look.
  if (walls.size() > 0) {
    PlainSlide slide{walls, mover, start};
    if (may_meet_slopes(kernel, mover) || walls.overlap(start) || !slide.run(legs, gait))
      return false;
    end = slide.box();
    work += slide.looks() * (1 + walls.size());
  }
  if (work > kMaxWorkPerCall) return false;

  kernel.work += work;
  place_box(kernel, mover, end);
  x.taken = std::abs(end.left - start.left);
  y.taken = std::abs(end.top - start.top);
  drop_blocked_remainders(mover.motion, legs);
  return true;
}

}  // namespace sidestep::sim
