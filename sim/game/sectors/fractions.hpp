#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "sim/game/sectors/lines.hpp"

namespace sidestep::sim::sectors {

/// g++ and clang have it on every target that we build for, wasm32 included.
__extension__ using Wide = __int128;

/// Kept exact, so that ties are real ties.
struct Fraction {
  std::int64_t over = 0;
  std::int64_t under = 1;  ///< Positive.

  /// `under` must not be 0.
  static constexpr Fraction of(std::int64_t over, std::int64_t under) {
    return under < 0 ? Fraction{-over, -under} : Fraction{over, under};
  }

  /// Rounds toward zero.
  [[nodiscard]] constexpr Fixed times(Fixed value) const {
    const Wide product = Wide{value.raw} * over;
    const auto narrow = static_cast<std::int64_t>(product);
    // Wide division is a slow library call, and seldom needed.
    return {narrow == product ? narrow / under : static_cast<std::int64_t>(product / under)};
  }
  [[nodiscard]] constexpr Vec times(Vec value) const { return {times(value.x), times(value.y)}; }

  friend constexpr std::strong_ordering operator<=>(Fraction a, Fraction b) {
    return Wide{a.over} * b.under <=> Wide{b.over} * a.under;
  }
  friend constexpr bool operator==(Fraction a, Fraction b) { return std::is_eq(a <=> b); }
};

/// How much a point's `lean` grows as it travels `by`: positive from front to back.
constexpr std::int64_t lean_gained(const Divider& divider, Vec by) {
  return divider.dx * by.y.raw - divider.dy * by.x.raw;
}

/// How much of `by` a point travels before it meets the line. Both have their ends; parallels never
/// meet.
constexpr std::optional<Fraction> meeting(const MapLine& line, Vec start, Vec by) {
  const Divider divider = divider_of(line);
  const std::int64_t gain = lean_gained(divider, by);
  if (gain == 0) return std::nullopt;
  const Fraction part = Fraction::of(-divider.lean(start), gain);
  if (part.over < 0 || part.over > part.under) return std::nullopt;
  const auto side_of_path = [&](Vertex end) {
    const Vec away = vec_of(end) - start;
    const Wide side = Wide{by.x.raw} * away.y.raw - Wide{by.y.raw} * away.x.raw;
    return (side > 0) - (side < 0);
  };
  if (side_of_path(line.from) == side_of_path(line.to)) return std::nullopt;
  return part;
}

}  // namespace sidestep::sim::sectors
