#include "server/rooms/press_throttle.hpp"

#include <bit>
#include <utility>

namespace sidestep::server {

std::size_t PressThrottle::filter(sim::Intent& input, bool congested, const Inbox& inbox) {
  congested_ = congested;
  if (congested && inbox.is_in_debt()) {
    held_ |= input.pressed & costly_;
    input.pressed &= ~held_;
    input.buttons &= ~held_;  // Or the character would act on it both now and later.
    return 0;
  }
  input.buttons |= held_;
  input.pressed |= std::exchange(held_, 0);
  return static_cast<std::size_t>(std::popcount(input.pressed & costly_)) * last_cost_bytes_;
}

void PressThrottle::charge(std::uint32_t button, std::size_t bytes, Inbox& inbox) {
  if (bytes == 0) return;
  costly_ |= button;
  last_cost_bytes_ = bytes;
  if (congested_) inbox.pay(bytes);
}

}  // namespace sidestep::server
