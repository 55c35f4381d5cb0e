#pragma once

#include <vector>

#include "server/operations/agones/sidecar.hpp"

namespace sidestep::server {

/// How long an allocation waits for its room to be opened.
inline constexpr std::chrono::seconds kAllocationClaimTime{30};

/// Keeps the fleet's `rooms` counter at the open rooms plus the allocations that still wait for
/// one. Allocations raise it behind our back, so it is read, and then corrected by a difference:
/// setting it outright could undo one of theirs. A lost call is made good by the next reading.
class RoomCounter {
 public:
  explicit RoomCounter(Sidecar& sidecar) : sidecar_{sidecar} {}

  void step(Time now, int open_rooms);

  /// There may have been an allocation.
  void look_soon() { pacer_.skip_pause(); }

  /// No more rooms will open. The autoscaler takes any spare capacity to be free, so from here on
  /// the counter's capacity follows the open rooms down.
  void give_up_capacity();

  [[nodiscard]] bool awaits_rooms() const { return !unclaimed_.empty(); }

 private:
  void correct(RoomCount seen);
  void lower_capacity();
  [[nodiscard]] int wanted() const { return open_rooms_ + static_cast<int>(unclaimed_.size()); }

  Sidecar& sidecar_;
  CallPacer pacer_;
  Time now_;
  bool draining_ = false;
  int open_rooms_ = 0;
  int expected_ = 0;             // What the counter holds unless someone else has changed it.
  std::vector<Time> unclaimed_;  // When each waiting allocation lapses.
};

}  // namespace sidestep::server
