#pragma once

#include <cstdint>

namespace sidestep::sim {

/// Spreads each bit of `value` over all 64. No two values give the same result.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/// SplitMix64. Unlike the distributions of <random>, it is the same with every compiler.
struct Random {
  std::uint64_t state = 0;

  constexpr std::uint64_t next() { return scramble(state += 0x9e3779b97f4a7c15); }

  /// From 0 to `end` - 1. `end` must be positive.
  constexpr std::uint64_t below(std::uint64_t end) { return next() % end; }

  /// Both ends are included.
  constexpr int between(int low, int high) {
    const auto count = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
    return static_cast<int>(low + static_cast<std::int64_t>(below(count)));
  }

  friend constexpr bool operator==(Random, Random) = default;
};

}  // namespace sidestep::sim
