#pragma once

#include <bit>

#include "server/rooms/inbox.hpp"
#include "sim/core/intent.hpp"

namespace sidestep::server {

/// Makes one player's presses pay, as their messages do, for what the script sends to the others.
/// Only buttons that have cost something are ever held back, so the rest play as usual.
class PressThrottle {
 public:
  /// Whether an input with these presses needs `filter`.
  [[nodiscard]] bool concerns(std::uint32_t pressed) const {
    return ((pressed & costly_) | held_) != 0;
  }

  /// Takes presses out of the input while the player is in debt in a congested room, and puts them
  /// back afterwards, once for each button, with the aim and the shown tick of the newest press.
  /// Gives what those that pass are likely to cost.
  std::size_t filter(sim::Intent& input, bool congested, const Inbox& inbox) {
    congested_ = congested;
    if (congested && inbox.is_in_debt()) {
      if ((input.pressed & costly_) != 0) newest_held_ = input;
      held_ |= input.pressed & costly_;
      input.pressed &= ~held_;
      input.buttons &= ~held_;  // Or the character would act on it both now and later.
      return 0;
    }
    if (held_ != 0 && input.pressed == 0) {
      input.aim = newest_held_.aim;
      input.shown_tick = newest_held_.shown_tick;
    }
    input.buttons |= held_;
    input.pressed |= std::exchange(held_, 0);
    return static_cast<std::size_t>(std::popcount(input.pressed & costly_)) * last_cost_bytes_;
  }

  /// For just after the script has heard a press. `button` is its bit.
  void charge(std::uint32_t button, std::size_t bytes, Inbox& inbox) {
    if (bytes == 0) return;
    costly_ |= button;
    last_cost_bytes_ = bytes;
    if (congested_) inbox.pay(bytes);
  }

 private:
  std::uint32_t costly_ = 0;
  std::uint32_t held_ = 0;
  sim::Intent newest_held_;  ///< The input that brought the last of those.
  std::size_t last_cost_bytes_ = 0;
  bool congested_ = false;
};

}  // namespace sidestep::server
