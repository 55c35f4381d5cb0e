#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "client/core/session_core.hpp"

namespace sidestep::client {

/// Halves go up, as in JavaScript.
inline int nearest_whole(double number) { return static_cast<int>(std::floor(number + 0.5)); }

inline int tilt_of(double stick) {
  return std::isnan(stick) ? 0 : nearest_whole(std::clamp(stick, -1.0, 1.0) * sim::kFullTilt);
}

/// On the wire 0 is no aim, so due east is the next number.
inline std::uint16_t aim_of(double radians) {
  if (!std::isfinite(radians)) return 0;
  const double turns = radians / (2 * std::numbers::pi);
  const auto aim = static_cast<std::uint16_t>(nearest_whole((turns - std::trunc(turns)) * 65536));
  return std::max<std::uint16_t>(aim, 1);
}

/// In the wire's whole numbers, from sticks that run from -1 to 1 and an aim in radians. An aim
/// that is not finite is no aim.
inline Input quantise_input(double stick_x, double stick_y, std::uint32_t buttons, double aim) {
  return {tilt_of(stick_x), tilt_of(stick_y), buttons, aim_of(aim)};
}

/// Keeps what is held, and what was pressed so briefly that no tick would have seen it.
class HeldInput {
 public:
  /// Returns whether the change is one that the player will be watching for.
  bool set(const Input& input) {
    const std::uint32_t pressed = input.buttons & ~held_.buttons;
    held_ = input;
    if (is_tilted(held_) && !is_tilted(taken_)) tap_ = held_;
    pressed_ |= pressed;
    if (pressed != 0) press_aim_ = input.aim;
    return pressed != 0 || (is_tilted(held_) && (has_turned(taken_.stick_x, held_.stick_x) ||
                                                 has_turned(taken_.stick_y, held_.stick_y)));
  }

  /// Whether the next tick's input leaves the stick and the buttons alone.
  [[nodiscard]] bool is_idle() const {
    return !is_tilted(held_) && !tap_ && (held_.buttons | pressed_) == 0;
  }

  /// One tick's input.
  Input take() {
    const Input stick = is_tilted(held_) ? held_ : tap_.value_or(held_);
    // A button that was let go and pressed again must be seen up for a tick, or it is no new press.
    const std::uint32_t again = pressed_ & taken_.buttons;
    const std::uint16_t aim = pressed_ != 0 && press_aim_ != 0 ? press_aim_ : held_.aim;
    taken_ = {stick.stick_x, stick.stick_y, (held_.buttons | pressed_) & ~again, aim};
    tap_.reset();
    pressed_ = again;
    return taken_;
  }

 private:
  static bool is_tilted(const Input& input) { return input.stick_x != 0 || input.stick_y != 0; }
  static bool has_turned(int was, int is) { return (was <=> 0) != (is <=> 0); }

  Input held_;
  Input taken_;
  std::optional<Input> tap_;
  std::uint32_t pressed_ = 0;
  std::uint16_t press_aim_ = 0;  ///< As it was at the newest of those.
};

}  // namespace sidestep::client
