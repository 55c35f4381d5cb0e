#include "client/core/held_input.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sidestep::client {
namespace {

/// Halves go up, as in JavaScript.
int nearest_whole(double number) { return static_cast<int>(std::floor(number + 0.5)); }

int tilt_of(double stick) {
  return std::isnan(stick) ? 0 : nearest_whole(std::clamp(stick, -1.0, 1.0) * sim::kFullTilt);
}

/// On the wire 0 is no aim, so due east is the next number.
std::uint16_t aim_of(double radians) {
  if (!std::isfinite(radians)) return 0;
  const double turns = radians / (2 * std::numbers::pi);
  const auto aim = static_cast<std::uint16_t>(nearest_whole((turns - std::trunc(turns)) * 65536));
  return std::max<std::uint16_t>(aim, 1);
}

bool is_tilted(const Input& input) { return input.stick_x != 0 || input.stick_y != 0; }

bool has_turned(int was, int is) { return (was <=> 0) != (is <=> 0); }

}  // namespace

Input quantise_input(double stick_x, double stick_y, std::uint32_t buttons, double aim) {
  return {tilt_of(stick_x), tilt_of(stick_y), buttons, aim_of(aim)};
}

bool HeldInput::set(const Input& input) {
  const std::uint32_t pressed = input.buttons & ~held_.buttons;
  held_ = input;
  if (is_tilted(held_) && !is_tilted(taken_)) tap_ = held_;
  pressed_ |= pressed;
  return pressed != 0 || (is_tilted(held_) && (has_turned(taken_.stick_x, held_.stick_x) ||
                                               has_turned(taken_.stick_y, held_.stick_y)));
}

bool HeldInput::is_idle() const {
  return !is_tilted(held_) && !tap_ && (held_.buttons | pressed_) == 0;
}

Input HeldInput::take() {
  const Input stick = is_tilted(held_) ? held_ : tap_.value_or(held_);
  // A button that was let go and pressed again must be seen up for a tick, or it is no new press.
  const std::uint32_t again = pressed_ & taken_.buttons;
  taken_ = {stick.stick_x, stick.stick_y, (held_.buttons | pressed_) & ~again, held_.aim};
  tap_.reset();
  pressed_ = again;
  return taken_;
}

}  // namespace sidestep::client
