#include "protocol/snapshots/compact/trends.hpp"

#include <cstdlib>
#include <utility>

namespace sidestep::protocol::compact {
namespace {

/// These two bound what a list can take.
constexpr int kMostSteps = 8;
constexpr std::int64_t kLongestStep = 1 << 19;

/// What was added in each of so many ticks; 0 if no one step would do it.
int step_between(std::uint64_t from, std::uint64_t to, std::uint32_t ticks) {
  constexpr std::uint32_t kMostLaps = 8;
  constexpr auto kWrap = static_cast<std::int64_t>(Trend::kWrap);
  const auto gain = static_cast<std::int64_t>(to - from);
  if (from >= Trend::kWrap || to >= Trend::kWrap) {
    const bool fits = gain % ticks == 0 && gain > -kLongestStep && gain < kLongestStep;
    return fits ? static_cast<int>(gain / ticks) : 0;
  }
  std::int64_t total = (gain + kWrap + kWrap / 2) % kWrap - kWrap / 2;
  if (ticks == 1) return static_cast<int>(total);
  for (std::uint32_t laps = 0; laps < kMostLaps; ++laps, total += kWrap) {
    if (total % ticks == 0) return static_cast<int>(total / ticks);
  }
  return 0;
}

}  // namespace

void TrendWriter::write(std::span<const std::uint64_t> numbers, std::uint32_t tick,
                        std::uint32_t known_tick, BitWriter& out) {
  const std::uint32_t ticks = tick - std::exchange(tick_, tick);
  if (followed_.size() != numbers.size() + 1) {
    followed_.resize(numbers.size() + 1, {.changed_tick = tick});
  }
  int steps_left = kMostSteps;
  std::size_t next = 0;
  for (std::size_t at = 0; at < followed_.size(); ++at) {
    Followed& each = followed_[at];
    const std::uint64_t number = at == 0 ? numbers.size() : numbers[at - 1];
    // Clients count from different ticks, so they must agree on whether it wraps.
    if (number != Trend{each.number, each.step}.after(ticks) ||
        (number < Trend::kWrap) != (each.number < Trend::kWrap) ||
        (each.step != 0 && steps_left == 0)) {
      // A step is worth its bits only once it has been taken twice.
      const int step = step_between(each.number, number, ticks);
      each.step = std::exchange(each.last_step, step) == step && steps_left > 0 ? step : 0;
      each.changed_tick = tick;
    } else {
      each.last_step = each.step;
    }
    each.number = number;
    if (each.step != 0) --steps_left;
    if (each.changed_tick <= known_tick) continue;

    out.write_flag(true);
    out.write_golomb(static_cast<std::uint32_t>(at - std::exchange(next, at + 1)), 0);
    out.write_number(number);
    if (out.write_flag(each.step != 0)) out.write_number(zigzag(each.step));
  }
  out.write_flag(false);
}

std::size_t TrendReader::read(std::uint32_t tick, BitReader& in) {
  tick_ = tick;
  for (std::uint64_t at = 0; in.read_flag(); ++at) {
    at += in.read_golomb(0);
    if (!in.expect(at <= kMostTrends)) return 0;
    if (at >= heard_.size()) heard_.resize(static_cast<std::size_t>(at) + 1);
    Trend trend{in.read_number()};
    if (in.read_flag()) trend.step = static_cast<int>(unzigzag(in.read_number()));
    heard_[static_cast<std::size_t>(at)] = {trend, tick};
  }
  const std::uint64_t count = now(heard_[0]);
  return in.expect(count < heard_.size()) ? static_cast<std::size_t>(count) : 0;
}

}  // namespace sidestep::protocol::compact
