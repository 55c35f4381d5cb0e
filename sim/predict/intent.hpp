#pragma once

#include <cstdint>

#include "sim/players/steer.hpp"

namespace sidestep::sim {

/// One tick of what a player wants.
struct Intent {
  Stick stick;
  std::uint32_t buttons = 0;
  std::uint32_t aim = 0;
};

/// Whether the server, having repeated `a`, counts that as having applied `b`.
[[nodiscard]] constexpr bool stands_in_for(const Intent& a, const Intent& b) {
  return a.stick.x == b.stick.x && a.stick.y == b.stick.y && a.buttons == b.buttons;
}

}  // namespace sidestep::sim
