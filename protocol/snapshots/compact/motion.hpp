#pragma once

#include <array>

#include "protocol/snapshots/compact/format.hpp"
#include "sim/core/position.hpp"

namespace sidestep::protocol::compact {

/// Motion is in 256ths of a pixel, and in ticks.
inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

/// Motion along one axis. In each tick it gains `acceleration`, and then moves by `velocity`.
struct AxisMotion {
  std::int64_t at = 0;
  int velocity = 0;
  int acceleration = 0;

  [[nodiscard]] constexpr int pixel() const { return static_cast<int>(at >> kSubpixelBits); }
  [[nodiscard]] constexpr bool is_still() const { return velocity == 0 && acceleration == 0; }
  /// If not, it moves by whole pixels, and the fraction in `at` has no bearing on them.
  [[nodiscard]] constexpr bool needs_fraction() const {
    return velocity % kSubpixels != 0 || acceleration != 0;
  }
  constexpr void move_to(int to_pixel) { at += (std::int64_t{to_pixel} - pixel()) * kSubpixels; }

  /// Two short spans give the same as one long one. Nothing overflows, since all wraps round.
  [[nodiscard]] constexpr AxisMotion after(std::uint64_t ticks) const {
    const auto wide = [](std::int64_t number) { return static_cast<std::uint64_t>(number); };
    const std::uint64_t distance =
        wide(velocity) * ticks + wide(acceleration) * (ticks * (ticks + 1) / 2);
    return {static_cast<std::int64_t>(wide(at) + distance),
            static_cast<int>(wide(velocity) + wide(acceleration) * ticks), acceleration};
  }
};

/// Where an entity is at some tick, and how a client is to carry it forward from there.
struct Motion {
  enum Axis : std::uint8_t { kEast, kSouth, kUp, kAxisCount };

  std::array<AxisMotion, kAxisCount> axes;
  sim::Facing facing = sim::Facing::kSouth;

  [[nodiscard]] constexpr sim::Point corner() const {
    return {axes[kEast].pixel(), axes[kSouth].pixel()};
  }
  [[nodiscard]] constexpr int elevation() const { return axes[kUp].pixel(); }
  [[nodiscard]] constexpr bool is_still() const {
    return axes[kEast].is_still() && axes[kSouth].is_still() && axes[kUp].is_still();
  }
  [[nodiscard]] constexpr Motion after(std::uint32_t ticks) const {
    return {{axes[kEast].after(ticks), axes[kSouth].after(ticks), axes[kUp].after(ticks)}, facing};
  }
};

/// The velocity, on each axis, of an entity that walks the way it faces. Its *pace* is its usual
/// speed, so that most changes of motion need only say which axes it walks along.
[[nodiscard]] std::array<int, Motion::kAxisCount> walking_velocity(sim::Facing facing, int pace);

/// All of it but the whole pixels of its corner, which the reader leaves at 0.
void write_motion(const Motion& motion, int pace, BitWriter& out);
[[nodiscard]] Motion read_motion(int pace, BitReader& in);

}  // namespace sidestep::protocol::compact
