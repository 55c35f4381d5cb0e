#pragma once

#include <cstdint>

namespace sidestep::sim {

/// Puts the sign in the lowest bit, so that small numbers stay short: 0, -1, 1, -2 and so on.
constexpr std::uint64_t zigzag(std::int64_t number) {
  return static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
}

constexpr std::int64_t unzigzag(std::uint64_t code) {
  return static_cast<std::int64_t>(code >> 1 ^ (0 - (code & 1)));
}

}  // namespace sidestep::sim
