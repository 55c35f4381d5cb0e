#include "sim/tiles/slides.hpp"

#include "sim/tiles/way_round.hpp"

namespace sidestep::sim {
namespace {

/// The map's edge ends any run of forward steps, but hooks could keep a mover sidestepping to and
/// fro for as long as it had pixels to spend.
constexpr std::int64_t kMaxSidesteps = 1 << 20;

/// Round a corner, or else the shorter way along a slope. Neither way, if they are equal.
std::optional<WayRound> find_way_round(Stepper& stepper, Heading forward) {
  if (const auto way = way_round_corner(stepper, forward)) return way;
  if (!meets_slope(stepper, forward)) return std::nullopt;
  const Axis axis = across(axis_of(forward));
  const auto low = way_along_slope(stepper, forward, heading_along(axis, false));
  const auto high = way_along_slope(stepper, forward, heading_along(axis, true));
  if (!low || !high) return low ? low : high;
  if (low->pixels == high->pixels) return std::nullopt;
  return low->pixels < high->pixels ? low : high;
}

/// Sidesteps or bumps until one step forward is allowed. False if the slide ends instead.
bool make_way(Stepper& stepper, Heading forward, std::int64_t& sidesteps_left) {
  bool second_try = false;
  while (!stepper.allows(forward)) {
    if (const auto way = find_way_round(stepper, forward)) {
      if (sidesteps_left == 0) return false;
      --sidesteps_left;
      stepper.take(way->side);
      if (stepper.cancelled()) return false;
    } else {
      if (!stepper.bump(step_from(stepper.box(), forward)) || second_try) return false;
      second_try = true;
    }
  }
  return true;
}

/// Most slides are short and meet nothing, and then the order of their steps does not matter.
bool slide_in_the_open(Stepper& stepper, const Leg& x, const Leg& y) {
  return x.pixels <= Stepper::kStride && y.pixels <= Stepper::kStride &&
         stepper.glide_freely({sign_of(x.heading) * static_cast<int>(x.pixels),
                               sign_of(y.heading) * static_cast<int>(y.pixels)});
}

}  // namespace

void slide_straight(Stepper& stepper, Leg& leg) {
  std::int64_t sidesteps_left = std::min(leg.pixels, kMaxSidesteps);
  while (leg.fell_short() && !stepper.cancelled()) {
    const int stride = leg.stride();
    const int glided = stepper.glide(leg.heading, stride);
    leg.taken += glided;
    if (glided == stride) continue;
    if (!make_way(stepper, leg.heading, sidesteps_left)) return;
    ++leg.taken;
    stepper.take(leg.heading);
  }
}

void slide_legs(Stepper& stepper, Legs& legs) {
  auto& [x, y] = legs;
  if (slide_in_the_open(stepper, x, y)) {
    x.taken = x.pixels;
    y.taken = y.pixels;
    return;
  }
  if (x.request == 0 || y.request == 0) {
    slide_straight(stepper, x.request != 0 ? x : y);
  } else if (first_axis(stepper.entity()) == Axis::kHorizontal) {
    slide_diagonally(stepper, x, y);
  } else {
    slide_diagonally(stepper, y, x);
  }
  if (!stepper.cancelled()) drop_blocked_remainders(stepper.entity().motion, legs);
}

}  // namespace sidestep::sim
