#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <utility>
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

  void step(Time now, int open_rooms) {
    now_ = now;
    const int claimed =
        std::clamp(open_rooms - open_rooms_, 0, static_cast<int>(unclaimed_.size()));
    unclaimed_.erase(unclaimed_.begin(), unclaimed_.begin() + claimed);
    std::erase_if(unclaimed_, [&](Time lapses) { return lapses <= now; });
    if (open_rooms != open_rooms_) look_soon();
    open_rooms_ = open_rooms;

    if (!pacer_.start(now, std::chrono::seconds{5})) return;
    sidecar_.call({"GET", path_}, [this](const std::optional<std::string>& body) {
      const std::optional<RoomCount> seen = body ? parse_room_count(*body) : std::nullopt;
      seen ? correct(*seen) : pacer_.finish();
    });
  }

  /// There may have been an allocation.
  void look_soon() { pacer_.skip_pause(); }

  /// No more rooms will open. The autoscaler takes any spare capacity to be free, so from here on
  /// the counter's capacity follows the open rooms down.
  void give_up_capacity() {
    if (!std::exchange(draining_, true)) look_soon();
    unclaimed_.clear();
  }

  [[nodiscard]] bool awaits_rooms() const { return !unclaimed_.empty(); }

 private:
  void correct(RoomCount seen) {
    if (draining_ && seen.capacity > open_rooms_) return lower_capacity();

    // A room may open before we see the allocation that it came from.
    const int uncounted_rooms = std::max(0, wanted() - expected_);
    const int allocations = std::max(0, seen.count - expected_ - uncounted_rooms);
    if (!draining_) unclaimed_.resize(unclaimed_.size() + allocations, now_ + kAllocationClaimTime);
    expected_ = seen.count;

    const int difference = std::min(wanted(), seen.capacity) - seen.count;
    if (difference == 0) return pacer_.finish();
    sidecar_.call({"PATCH", path_, fmt::format(R"({{"countDiff":"{}"}})", difference)},
                  [this, difference](const std::optional<std::string>& body) {
                    if (body) expected_ += difference;
                    pacer_.finish();
                  });
  }

  // The sidecar takes one change to a call, and cuts the count down to the capacity by itself.
  void lower_capacity() {
    sidecar_.call({"PATCH", path_, fmt::format(R"({{"capacity":"{}"}})", open_rooms_)},
                  [this](const std::optional<std::string>& body) {
                    if (body) look_soon();
                    pacer_.finish();
                  });
  }

  [[nodiscard]] int wanted() const { return open_rooms_ + static_cast<int>(unclaimed_.size()); }

  Sidecar& sidecar_;
  std::string path_ = fmt::format("/v1beta1/counters/{}", kAgonesRoomCounter);
  CallPacer pacer_;
  Time now_;
  bool draining_ = false;
  int open_rooms_ = 0;
  int expected_ = 0;             // What the counter holds unless someone else has changed it.
  std::vector<Time> unclaimed_;  // When each waiting allocation lapses.
};

}  // namespace sidestep::server
