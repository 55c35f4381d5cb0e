#include "client/core/server_clock.hpp"

#include <algorithm>

namespace sidestep::client {
namespace {

constexpr std::chrono::seconds kClockMemory{2};
/// The share of snapshots that should have come by the time they are needed.
constexpr double kCoveredShare = 0.95;
constexpr Milliseconds kDelayMargin{8};
constexpr Milliseconds kMostJitter{250};
/// How much faster or slower than real time the picture may run.
constexpr double kMostSlew = 0.1;
/// Further out than this, it skips.
constexpr Milliseconds kMostClockError{500};

}  // namespace

void ServerClock::observe(std::uint32_t tick, protocol::Time now) {
  if (!arrivals_.empty()) {
    ticks_apart_ = std::min(ticks_apart_.value_or(UINT32_MAX), tick - newest_tick_);
  }
  newest_tick_ = tick;
  std::erase_if(arrivals_, [&](const Reading& old) { return old.at < now - kClockMemory; });
  arrivals_.push_back({now, now.time_since_epoch() - tick * tick_});

  std::vector<Reading> ranked = arrivals_;
  const auto rank = static_cast<int>(static_cast<double>(ranked.size() - 1) * kCoveredShare);
  std::ranges::nth_element(ranked, ranked.begin() + rank, {}, &Reading::offset);
  offset_ = std::ranges::min(ranked, {}, &Reading::offset).offset;
  jitter_ = std::min(ranked[rank].offset - offset_, kMostJitter);
}

Milliseconds ServerClock::delay() const {
  return ticks_apart_.value_or(1) * tick_ + jitter_ + kDelayMargin;
}

double ServerClock::arriving_tick(protocol::Time now) const {
  return (now.time_since_epoch() - offset_) / tick_;
}

double ServerClock::shown_tick(protocol::Time now) {
  const Milliseconds wanted = offset_ + delay();
  if (!shown_) shown_ = Reading{now, wanted};
  const Milliseconds error = wanted - shown_->offset;
  const Milliseconds reach = (std::max(now, shown_->at) - shown_->at) * kMostSlew;
  const bool skips = std::chrono::abs(error) > kMostClockError;
  shown_ = Reading{std::max(now, shown_->at),
                   shown_->offset + (skips ? error : std::clamp(error, -reach, reach))};
  return std::clamp<double>((now.time_since_epoch() - shown_->offset) / tick_, 0, newest_tick_);
}

}  // namespace sidestep::client
