#pragma once

#include <span>
#include <vector>

#include "protocol/snapshots/compact/bits.hpp"

// A list of numbers, most of which stay as they are or change by the same step in every tick: a
// count of inputs, a timer, a remainder. Each is sent only when it leaves its trend.
namespace sidestep::protocol::compact {

inline constexpr std::size_t kMostTrends = 512;

struct Trend {
  /// A number below this stays below it, by wrapping round. So does the zigzag of a remainder.
  static constexpr std::uint64_t kWrap = 1 << 17;

  std::uint64_t number = 0;
  int step = 0;

  [[nodiscard]] constexpr std::uint64_t after(std::uint32_t ticks) const {
    const std::uint64_t sum = number + static_cast<std::uint64_t>(std::int64_t{step} * ticks);
    return number < kWrap ? sum % kWrap : sum;
  }
};

class TrendWriter {
 public:
  /// The most that it writes for a list of so many numbers, each of up to 32 bits.
  static constexpr std::size_t most_bits(std::size_t count) { return 1 + (count + 1) * 76; }

  /// Takes the list as it is at `tick`, which must rise. Writes what a client lacks that has had
  /// the list of `known_tick`, or any later one. That is 0 if it may have had none.
  void write(std::span<const std::uint64_t> numbers, std::uint32_t tick, std::uint32_t known_tick,
             BitWriter& out);

  [[nodiscard]] std::span<const std::byte> memory() const {
    return std::as_bytes(std::span{followed_});
  }

 private:
  struct Followed {
    std::uint64_t number = 0;
    int step = 0;
    int last_step = 0;  ///< That it really took.
    std::uint32_t changed_tick = 0;
  };

  /// The first is how many others there are.
  std::vector<Followed> followed_;
  std::uint32_t tick_ = 0;
};

class TrendReader {
 public:
  /// Brings the list to what it is at `tick`, and gives its length. That is 0 after any damage.
  std::size_t read(std::uint32_t tick, BitReader& in);
  [[nodiscard]] std::uint64_t operator[](std::size_t at) const { return now(heard_[at + 1]); }

 private:
  struct Heard {
    Trend trend;
    std::uint32_t tick = 0;
  };

  [[nodiscard]] std::uint64_t now(const Heard& heard) const {
    return heard.trend.after(tick_ - heard.tick);
  }

  std::vector<Heard> heard_{1};
  std::uint32_t tick_ = 0;
};

}  // namespace sidestep::protocol::compact
