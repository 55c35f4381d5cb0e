#include "sim/tiles/slides.hpp"

namespace sidestep::sim {
namespace {

/// Most slides are short and meet nothing, and then the order of their steps does not matter.
bool slide_in_the_open(Stepper& stepper, const Leg& x, const Leg& y) {
  return x.pixels <= Stepper::kStride && y.pixels <= Stepper::kStride &&
         stepper.glide_freely({sign_of(x.heading) * static_cast<int>(x.pixels),
                               sign_of(y.heading) * static_cast<int>(y.pixels)});
}

}  // namespace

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
  if (stepper.cancelled()) return;
  if (x.fell_short()) stepper.entity().motion.remainder.x = {};
  if (y.fell_short()) stepper.entity().motion.remainder.y = {};
}

}  // namespace sidestep::sim
