#include "protocol/snapshots/compact/motion.hpp"

#include <optional>

namespace sidestep::protocol::compact {
namespace {

enum class Gait : std::uint8_t { kStill, kWalking, kOther };

/// A fraction is sent as how far it has got towards the next pixel, which on a diagonal is the
/// same for both axes. This turns either into the other.
int progress_or_fraction(int subpixels, const AxisMotion& axis) {
  return axis.velocity < 0 ? kSubpixels - 1 - subpixels : subpixels;
}

}  // namespace

std::array<int, Motion::kAxisCount> walking_velocity(sim::Facing facing, int pace) {
  constexpr std::array kEastward{0, 1, 1, 1, 0, -1, -1, -1};
  constexpr std::int64_t kRootOfAHalf = 46341;  // In 65536ths.
  const auto eighths = static_cast<std::size_t>(facing);
  const auto speed =
      static_cast<int>(eighths % 2 == 0 ? pace : (pace * kRootOfAHalf + 32768) >> 16);
  return {kEastward[eighths] * speed, kEastward[(eighths + 6) % 8] * speed, 0};
}

void write_motion(const Motion& motion, int pace, BitWriter& out) {
  out.write(static_cast<std::uint64_t>(motion.facing), 3);
  const bool has_height =
      out.write_flag(motion.elevation() != 0 || !motion.axes[Motion::kUp].is_still());
  if (has_height) out.write_signed(motion.elevation(), kElevationOrder);
  const auto walking = walking_velocity(motion.facing, pace);
  std::optional<int> last_progress;
  for (std::size_t number = 0; number < (has_height ? 3U : 2U); ++number) {
    const AxisMotion& axis = motion.axes[number];
    const bool walks = axis.velocity == walking[number] && axis.acceleration == 0;
    const Gait gait = axis.is_still() ? Gait::kStill : walks ? Gait::kWalking : Gait::kOther;
    write_choice(gait, Gait::kOther, out);
    if (gait == Gait::kOther) {
      out.write_signed(axis.velocity, kVelocityOrder);
      if (out.write_flag(axis.acceleration != 0)) {
        out.write_signed(axis.acceleration, kAccelerationOrder);
      }
    }
    if (!axis.needs_fraction()) continue;
    const int progress = progress_or_fraction(static_cast<int>(axis.at & (kSubpixels - 1)), axis);
    if (!last_progress || out.write_flag(progress != *last_progress)) {
      out.write(progress, kSubpixelBits);
    }
    last_progress = progress;
  }
}

Motion read_motion(int pace, BitReader& in) {
  Motion motion{.facing = static_cast<sim::Facing>(in.read(3))};
  const bool has_height = in.read_flag();
  if (has_height) motion.axes[Motion::kUp].move_to(in.read_signed(kElevationOrder));
  const auto walking = walking_velocity(motion.facing, pace);
  std::optional<int> progress;
  for (std::size_t number = 0; number < (has_height ? 3U : 2U); ++number) {
    AxisMotion& axis = motion.axes[number];
    const Gait gait = read_choice(Gait::kOther, in);
    if (gait == Gait::kWalking) axis.velocity = walking[number];
    if (gait == Gait::kOther) {
      axis.velocity = in.read_signed(kVelocityOrder);
      if (in.read_flag()) axis.acceleration = in.read_signed(kAccelerationOrder);
    }
    if (!axis.needs_fraction()) continue;
    if (!progress || in.read_flag()) progress = static_cast<int>(in.read(kSubpixelBits));
    axis.at += progress_or_fraction(*progress, axis);
  }
  return motion;
}

}  // namespace sidestep::protocol::compact
