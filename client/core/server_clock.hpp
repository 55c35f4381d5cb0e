#pragma once

#include <cstdint>
#include <optional>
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
  void observe(std::uint32_t tick, protocol::Time now);

  /// How long after its snapshot should arrive a tick is shown.
  [[nodiscard]] Milliseconds delay() const;
  /// The tick, with a fraction, whose snapshot would arrive at `now`.
  [[nodiscard]] double arriving_tick(protocol::Time now) const;
  /// The tick, with a fraction, to show at `now`. It never passes the newest snapshot.
  double shown_tick(protocol::Time now);

 private:
  struct Reading {
    protocol::Time at;
    Milliseconds offset;  ///< When tick 0 would have arrived, or been shown.
  };

  Milliseconds tick_;
  std::vector<Reading> arrivals_;
  std::uint32_t newest_tick_ = 0;
  std::optional<std::uint32_t> ticks_apart_;
  Milliseconds offset_{};
  Milliseconds jitter_{};
  std::optional<Reading> shown_;
};

}  // namespace sidestep::client
