#pragma once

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
  [[nodiscard]] protocol::Duration interval() const;

  /// An input is being sent: gives the time that it was due, and moves on to the next. Nobody sees
  /// a pause after an idle one, so all borrowed time is then repaid at once.
  protocol::Time advance(protocol::Time now, bool is_idle = false);
  /// Brings the next input forward to `now`, unless the server's buffer might overflow.
  void hurry(protocol::Time now);

 private:
  protocol::Duration tick_;
  Reserve reserve_;
  protocol::Time due_ = protocol::Time::max();
  protocol::Duration borrowed_{};
  double average_depth_ = 1;
};

}  // namespace sidestep::client
