#pragma once

#include <optional>
#include <utility>

#include "server/core/time.hpp"

namespace sidestep::server {

/// Judges a room by what its work costs. It is *slowed* from when it holds its neighbours up until
/// it has long been calm, and it is *behind* while its ticks take longer than they last.
class RoomLoad {
 public:
  /// One piece of work, during which no other room of the thread could run. `budget` is the
  /// shortest tick of any of them, for each tick in the work.
  void add(Duration cost, Duration budget, Time now);
  /// Of the simulation alone, as a room that only sends fewer snapshots still keeps time.
  void add_ticks(Duration cost, Duration length, Time now);

  /// Also for a room that has not overrun, but takes more than its share.
  void slow(Time now);
  [[nodiscard]] bool is_slowed(Time now) const { return now < slowed_until_; }
  [[nodiscard]] Duration time_behind(Time now) const {
    return behind_since_ ? now - *behind_since_ : Duration{};
  }

  /// The cost of the last piece of work.
  [[nodiscard]] Duration last_cost() const { return last_cost_; }
  /// The cost of all since the last call; nothing if there was no such call.
  [[nodiscard]] std::optional<Duration> take_recent_cost() {
    return std::exchange(recent_cost_, Duration{});
  }

 private:
  Duration last_cost_{};
  std::optional<Duration> recent_cost_;
  Duration overrun_{};  ///< Past the budget, less what has been forgiven.
  Time overran_at_;
  Duration probation_{};
  Time slowed_until_;

  Duration ticks_excess_{};  ///< Cost less length, since `ticks_judged_at_`.
  Time ticks_judged_at_;
  std::optional<Time> behind_since_;
};

}  // namespace sidestep::server
