#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "protocol/time.hpp"

namespace sidestep::client {

/// As the C interface counts time.
using Milliseconds = std::chrono::duration<double, std::milli>;

/// The room's clock, from when snapshots arrive. The quickest of the recent ones tells the time;
/// how far the others lag tells how long to wait before showing a tick.
class ServerClock {
 public:
  explicit ServerClock(Milliseconds tick) : tick_{tick} {}

  /// Ticks must rise.
  void observe(std::uint32_t tick, protocol::Time now) {
    if (std::exchange(restarts_, false)) {
      arrivals_.clear();
      shown_.reset();
    }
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

  /// The room's ticks have stood still, so the next snapshot sets the clock afresh. Otherwise the
  /// pause would be taken for jitter.
  void restart() { restarts_ = true; }

  /// How long after its snapshot should arrive a tick is shown.
  [[nodiscard]] Milliseconds delay() const {
    return ticks_apart_.value_or(1) * tick_ + jitter_ + kDelayMargin;
  }

  /// The tick, with a fraction, whose snapshot would arrive at `now`.
  [[nodiscard]] double arriving_tick(protocol::Time now) const {
    return (now.time_since_epoch() - offset_) / tick_;
  }

  /// The tick, with a fraction, to show at `now`. It never passes the newest snapshot.
  double shown_tick(protocol::Time now) {
    const Milliseconds wanted = offset_ + delay();
    if (!shown_) shown_ = Reading{now, wanted};
    const Milliseconds error = wanted - shown_->offset;
    const Milliseconds reach = (std::max(now, shown_->at) - shown_->at) * kMostSlew;
    const bool skips = std::chrono::abs(error) > kMostClockError;
    shown_ = Reading{std::max(now, shown_->at),
                     shown_->offset + (skips ? error : std::clamp(error, -reach, reach))};
    return std::clamp<double>((now.time_since_epoch() - shown_->offset) / tick_, 0, newest_tick_);
  }

 private:
  struct Reading {
    protocol::Time at;
    Milliseconds offset;  ///< When tick 0 would have arrived, or been shown.
  };

  static constexpr std::chrono::seconds kClockMemory{2};
  /// The share of snapshots that should have come by the time they are needed.
  static constexpr double kCoveredShare = 0.95;
  static constexpr Milliseconds kDelayMargin{8};
  static constexpr Milliseconds kMostJitter{250};
  /// How much faster or slower than real time the picture may run.
  static constexpr double kMostSlew = 0.1;
  /// Further out than this, it skips.
  static constexpr Milliseconds kMostClockError{500};

  Milliseconds tick_;
  std::vector<Reading> arrivals_;
  std::uint32_t newest_tick_ = 0;
  std::optional<std::uint32_t> ticks_apart_;
  Milliseconds offset_{};
  Milliseconds jitter_{};
  std::optional<Reading> shown_;
  bool restarts_ = false;
};

}  // namespace sidestep::client
