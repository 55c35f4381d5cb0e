#include "protocol/snapshots/compact/motion_tracker.hpp"

#include <cstdlib>
#include <utility>

namespace sidestep::protocol::compact {
namespace {

constexpr int kFinePixel = sim::Fixed::kOne;
constexpr int kFinePerSubpixel = kFinePixel / kSubpixels;
/// Anything faster is taken to have been put there.
constexpr int kFastest = 256 * kFinePixel;
/// What the simulation's rounding may add to a velocity.
constexpr int kRounding = 8;
/// A change of velocity up to this is a hand on a stick, and not a turn or a bump.
constexpr int kDrift = kFinePixel / 8;

int subpixels_of(int fine) {
  return (fine + (fine < 0 ? -kFinePerSubpixel : kFinePerSubpixel) / 2) / kFinePerSubpixel;
}

bool go_the_same_way(std::int64_t one, std::int64_t other) { return one * other > 0; }

}  // namespace

struct MotionTracker::Step {
  AxisMotion expected;
  int ticks = 1;
  int pixel = 0;
  int fraction = 0;
  int pixels_moved = 0;
  int velocity = 0;  ///< As in `Measured`.
  int acceleration = 0;
  int walking = 0;  ///< The velocity that its facing and its pace suggest.
  bool turned = false;

  /// Remainders on tiles run towards the next pixel, so they are below 0 on the way down.
  [[nodiscard]] AxisMotion moving(int new_velocity, int new_acceleration = 0) const {
    const int beyond = fraction == 0 && new_velocity < 0 ? -1 : fraction;
    return {std::int64_t{pixel} * kSubpixels + (beyond & (kFinePixel - 1)) / kFinePerSubpixel,
            new_velocity, new_acceleration};
  }

  /// What was measured is the mean of the ticks' velocities, and not the last.
  [[nodiscard]] AxisMotion accelerating(int by) const {
    const std::int64_t last = velocity + std::int64_t{by} * (ticks - 1) / 2;
    if (std::abs(last) >= kFastest) return moving(0);
    return moving(subpixels_of(static_cast<int>(last)), subpixels_of(by));
  }

  /// A move that is blocked falls short, and loses its remainder.
  [[nodiscard]] bool is_a_bump() const {
    return !turned && fraction == 0 &&
           go_the_same_way(std::int64_t{expected.pixel()} - pixel, expected.velocity);
  }
};

bool MotionTracker::follow(const Sighting& seen, std::uint32_t tick) {
  const bool is_new = tick_ == 0;
  const auto ticks = static_cast<int>(is_new ? 1 : std::min<std::uint32_t>(tick - tick_, 1 << 20));
  std::array<Step, Motion::kAxisCount> steps;
  bool is_off = is_new || seen.facing != motion_.facing;
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    const AxisMotion& was = motion_.axes[axis];
    const int moved = is_new ? 0 : seen.pixels[axis] - was.pixel();
    std::int64_t velocity =
        std::int64_t{moved} * kFinePixel + fractions_[axis] - last_fractions_[axis];
    if (ticks > 1) velocity /= ticks;
    if (std::abs(velocity) >= kFastest) velocity = 0;
    const int gain = static_cast<int>(velocity) - measured_[axis].velocity;
    steps[axis] = {.expected = was.after(tick - tick_),
                   .ticks = ticks,
                   .pixel = seen.pixels[axis],
                   .fraction = fractions_[axis],
                   .pixels_moved = moved,
                   .velocity = static_cast<int>(velocity),
                   .acceleration = ticks > 1 ? gain / ticks : gain,
                   .turned = seen.facing != motion_.facing};
    is_off = is_off || steps[axis].expected.pixel() != seen.pixels[axis];
  }
  const int furthest = std::max(std::abs(steps[0].pixels_moved), std::abs(steps[1].pixels_moved));
  note_stride(seen.is_recorded ? 0 : ticks > 1 ? furthest / ticks + 1 : furthest, tick);
  tick_ = tick;
  last_fractions_ = fractions_;

  if (is_off) learn_pace(steps, seen.facing);
  const auto walking = walking_velocity(seen.facing, is_off ? pace_ : 0);
  bool is_code_stale = is_off || !motion_.axes[Motion::kUp].is_still();
  for (std::size_t axis = 0; axis < steps.size(); ++axis) {
    Step& step = steps[axis];
    step.walking = walking[axis];
    motion_.axes[axis] = is_off ? guess(step, measured_[axis]) : step.expected;
    measured_[axis].velocity = step.velocity;
    measured_[axis].acceleration = step.acceleration;
    is_code_stale = is_code_stale || motion_.axes[axis].needs_fraction();
  }
  motion_.facing = seen.facing;
  if (is_code_stale) encode();
  return is_off;
}

// The step in which something starts, turns or stops is seldom like those that follow it.
AxisMotion MotionTracker::guess(const Step& step, Measured& measured) const {
  const auto is_like = [&](int earlier) {
    return std::abs(step.acceleration - earlier) <= kRounding;
  };
  if (!is_like(0) && (is_like(measured.acceleration) || is_like(measured.gravity))) {
    measured.gravity = step.acceleration;
    return step.accelerating(step.acceleration);
  }
  if (std::abs(step.acceleration) <= kDrift) {
    const int velocity = subpixels_of(step.velocity);
    return step.moving(std::abs(velocity - step.walking) <= 1 ? step.walking : velocity);
  }
  if (step.pixels_moved == 0 || step.is_a_bump()) return step.moving(0);
  if (go_the_same_way(step.pixels_moved, step.walking)) return step.moving(step.walking);
  const bool leaps = go_the_same_way(step.velocity, -measured.gravity);
  return leaps ? step.accelerating(measured.gravity) : step.moving(0);
}

// Only from a steady walk in one of the eight directions, or along a wall from one.
void MotionTracker::learn_pace(const std::array<Step, Motion::kAxisCount>& steps,
                               sim::Facing facing) {
  const auto unit = walking_velocity(facing, kFinePixel);
  int pace = 0;
  for (const std::size_t axis : {Motion::kEast, Motion::kSouth}) {
    const Step& step = steps[axis];
    if (step.velocity == 0) continue;
    if (std::abs(step.acceleration) > kRounding || !go_the_same_way(step.velocity, unit[axis])) {
      return;
    }
    const int implied =
        subpixels_of(static_cast<int>(std::int64_t{step.velocity} * kFinePixel / unit[axis]));
    if (pace != 0 && pace != implied) return;
    pace = implied;
  }
  if (pace == 0 || std::abs(pace - pace_) <= 1) return;
  pace_ = pace;
  pace_tick_ = tick_;
}

void MotionTracker::note_stride(int pixels_per_tick, std::uint32_t tick) {
  if (tick / kStrideTicks != tick_ / kStrideTicks) strides_ = {0, strides_[0]};
  strides_[0] = std::max(strides_[0], pixels_per_tick);
}

int MotionTracker::place_width(std::uint32_t known_tick) const {
  const std::uint64_t ticks = tick_ - known_tick;
  if (known_tick == 0 || ticks > kStrideTicks) return kWholePlace;
  const std::uint64_t reach = ticks * std::max(strides_[0], strides_[1]);
  return std::min(static_cast<int>(std::bit_width(2 * reach)), kWholePlace);
}

void MotionTracker::encode() {
  code_.clear();
  BitWriter out{code_};
  write_motion(motion_, pace_, out);
  code_bits_ = static_cast<int>(out.size());
  out.pad();
}

}  // namespace sidestep::protocol::compact
