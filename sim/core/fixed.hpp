#pragma once

#include <compare>
#include <cstdint>

namespace sidestep::sim {

/// A distance or a speed in pixels: 64 bits, 16 of them a fraction.
struct Fixed {
  static constexpr int kFractionBits = 16;
  static constexpr std::int64_t kOne = std::int64_t{1} << kFractionBits;

  std::int64_t raw = 0;

  static constexpr Fixed from_pixels(std::int64_t pixels) { return {pixels * kOne}; }

  /// Rounds to the nearest 1/65536. For loading only, and for values below 2^47.
  static constexpr Fixed from_decimal(double pixels) {
    return {static_cast<std::int64_t>(pixels * kOne + (pixels < 0 ? -0.5 : 0.5))};
  }

  /// The whole pixels, rounded toward zero.
  [[nodiscard]] constexpr std::int64_t whole() const { return raw / kOne; }
  /// The whole pixels, rounded down.
  [[nodiscard]] constexpr std::int64_t floor() const { return raw >> kFractionBits; }

  friend constexpr auto operator<=>(Fixed, Fixed) = default;
  friend constexpr Fixed operator-(Fixed a) { return {-a.raw}; }
  friend constexpr Fixed operator+(Fixed a, Fixed b) { return {a.raw + b.raw}; }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return {a.raw - b.raw}; }
};

}  // namespace sidestep::sim
