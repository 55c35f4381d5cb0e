#pragma once

#include <algorithm>
#include <cstdint>

#include "protocol/time.hpp"

namespace sidestep::client {

/// Says when inputs are due: a tick apart, stretched or shrunk to keep a few at the server.
class Pacer {
 public:
  /// How many inputs to keep waiting at the server. Coarse timers, such as a browser's, need more.
  enum class Reserve : std::uint8_t { kOne, kOneOrTwo };

  explicit Pacer(protocol::Duration tick, Reserve reserve = Reserve::kOne)
      : tick_{tick}, reserve_{reserve} {}

  /// Until then, nothing is ever due.
  void start(protocol::Time first_due) { due_ = first_due; }
  [[nodiscard]] bool started() const { return due_ != protocol::Time::max(); }
  [[nodiscard]] protocol::Time due() const { return due_; }

  /// Takes each snapshot's `input_depth`.
  void observe(std::uint32_t depth) { average_depth_ += (depth - average_depth_) / 8; }

  [[nodiscard]] protocol::Duration interval() const {
    if (average_depth_ > 2) return tick_ * 105 / 100;
    if (reserve_ == Reserve::kOneOrTwo) return average_depth_ < 0.9 ? tick_ * 97 / 100 : tick_;
    return average_depth_ < 0.5 ? tick_ * 98 / 100 : tick_;
  }

  /// An input is being sent: gives the time that it was due, and moves on to the next. Nobody sees
  /// a pause after an idle one, so all borrowed time is then repaid at once.
  protocol::Time advance(protocol::Time now, bool is_idle = false) {
    const protocol::Time due = std::clamp(due_, now - tick_ * kMostCatchUpTicks, now + interval());
    const protocol::Duration repaid =
        is_idle ? borrowed_ : std::min(borrowed_, tick_ * kRepaymentPercent / 100);
    borrowed_ -= repaid;
    due_ = due + interval() + repaid;
    return due;
  }

  /// Brings the next input forward to `now`, unless the server's buffer might overflow.
  void hurry(protocol::Time now) {
    if (due_ <= now || due_ > now + std::max(interval(), kMostBorrowed) - borrowed_) return;
    borrowed_ += due_ - now;
    due_ = now;
  }

 private:
  /// After a stall, the server has stopped waiting for inputs older than this.
  static constexpr int kMostCatchUpTicks = 3;
  /// How much longer a tick may be made to repay borrowed time, while the player moves.
  static constexpr int kRepaymentPercent = 10;
  static constexpr protocol::Duration kMostBorrowed = std::chrono::milliseconds{70};

  protocol::Duration tick_;
  Reserve reserve_;
  protocol::Time due_ = protocol::Time::max();
  protocol::Duration borrowed_{};
  double average_depth_ = 1;
};

}  // namespace sidestep::client
