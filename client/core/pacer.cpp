#include "client/core/pacer.hpp"

#include <algorithm>

namespace sidestep::client {
namespace {

/// After a stall, the server has stopped waiting for inputs older than this.
constexpr int kMostCatchUpTicks = 3;
/// How much longer a tick may be made to repay borrowed time, while the player moves.
constexpr int kRepaymentPercent = 10;
constexpr protocol::Duration kMostBorrowed = std::chrono::milliseconds{70};

}  // namespace

protocol::Duration Pacer::interval() const {
  if (average_depth_ > 2) return tick_ * 105 / 100;
  if (reserve_ == Reserve::kOneOrTwo) return average_depth_ < 0.9 ? tick_ * 97 / 100 : tick_;
  return average_depth_ < 0.5 ? tick_ * 98 / 100 : tick_;
}

protocol::Time Pacer::advance(protocol::Time now, bool is_idle) {
  const protocol::Time due = std::clamp(due_, now - tick_ * kMostCatchUpTicks, now + interval());
  const protocol::Duration repaid =
      is_idle ? borrowed_ : std::min(borrowed_, tick_ * kRepaymentPercent / 100);
  borrowed_ -= repaid;
  due_ = due + interval() + repaid;
  return due;
}

void Pacer::hurry(protocol::Time now) {
  if (due_ <= now || due_ > now + std::max(interval(), kMostBorrowed) - borrowed_) return;
  borrowed_ += due_ - now;
  due_ = now;
}

}  // namespace sidestep::client
