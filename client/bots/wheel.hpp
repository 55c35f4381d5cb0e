#pragma once

#include <cstdint>
#include <optional>

#include "protocol/time.hpp"

namespace sidestep::client {

/// Gives each of `count` bots one turn a tick, evenly spread, in place of a timer each.
class Wheel {
 public:
  struct Turn {
    std::size_t bot = 0;
    protocol::Duration late{};
  };

  Wheel(std::size_t count, protocol::Duration tick, protocol::Time start)
      : count_{static_cast<std::int64_t>(count)}, tick_{tick}, round_start_{start} {}

  /// Takes the next turn, if it is due. Rounds that are hopelessly late are skipped.
  std::optional<Turn> take(protocol::Time now) {
    const protocol::Duration late = now - (round_start_ + tick_ * next_ / count_);
    if (late < protocol::Duration::zero()) return std::nullopt;
    if (late > tick_ * kMaxRoundsBehind) round_start_ += tick_ * (late / tick_);
    const Turn turn{static_cast<std::size_t>(next_), late};
    if (++next_ == count_) {
      next_ = 0;
      round_start_ += tick_;
    }
    return turn;
  }

 private:
  static constexpr int kMaxRoundsBehind = 3;

  std::int64_t count_;
  protocol::Duration tick_;
  protocol::Time round_start_;
  std::int64_t next_ = 0;
};

}  // namespace sidestep::client
