#pragma once

#include <cstdint>
#include <optional>

#include "client/core/session_core.hpp"

namespace sidestep::client {

/// In the wire's whole numbers, from sticks that run from -1 to 1 and an aim in radians. An aim
/// that is not finite is no aim.
[[nodiscard]] Input quantise_input(double stick_x, double stick_y, std::uint32_t buttons,
                                   double aim);

/// Keeps what is held, and what was pressed so briefly that no tick would have seen it.
class HeldInput {
 public:
  /// Returns whether the change is one that the player will be watching for.
  bool set(const Input& input);

  /// Whether the next tick's input leaves the stick and the buttons alone.
  [[nodiscard]] bool is_idle() const;

  /// One tick's input.
  Input take();

 private:
  Input held_;
  Input taken_;
  std::optional<Input> tap_;
  std::uint32_t pressed_ = 0;
};

}  // namespace sidestep::client
