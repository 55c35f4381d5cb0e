#include "server/operations/agones/room_counter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sidestep::server {
namespace {

std::string room_counter_path() { return fmt::format("/v1beta1/counters/{}", kAgonesRoomCounter); }

}  // namespace

void RoomCounter::step(Time now, int open_rooms) {
  now_ = now;
  const int claimed = std::clamp(open_rooms - open_rooms_, 0, static_cast<int>(unclaimed_.size()));
  unclaimed_.erase(unclaimed_.begin(), unclaimed_.begin() + claimed);
  std::erase_if(unclaimed_, [&](Time lapses) { return lapses <= now; });
  if (open_rooms != open_rooms_) look_soon();
  open_rooms_ = open_rooms;

  if (!pacer_.start(now, std::chrono::seconds{5})) return;
  sidecar_.call({"GET", room_counter_path()}, [this](const std::optional<std::string>& body) {
    const std::optional<RoomCount> seen = body ? parse_room_count(*body) : std::nullopt;
    seen ? correct(*seen) : pacer_.finish();
  });
}

void RoomCounter::give_up_capacity() {
  if (!std::exchange(draining_, true)) look_soon();
  unclaimed_.clear();
}

// The sidecar takes one change to a call, and cuts the count down to the capacity by itself.
void RoomCounter::lower_capacity() {
  sidecar_.call({"PATCH", room_counter_path(), fmt::format(R"({{"capacity":"{}"}})", open_rooms_)},
                [this](const std::optional<std::string>& body) {
                  if (body) look_soon();
                  pacer_.finish();
                });
}

void RoomCounter::correct(RoomCount seen) {
  if (draining_ && seen.capacity > open_rooms_) return lower_capacity();

  // A room may open before we see the allocation that it came from.
  const int uncounted_rooms = std::max(0, wanted() - expected_);
  const int allocations = std::max(0, seen.count - expected_ - uncounted_rooms);
  if (!draining_) unclaimed_.resize(unclaimed_.size() + allocations, now_ + kAllocationClaimTime);
  expected_ = seen.count;

  const int difference = std::min(wanted(), seen.capacity) - seen.count;
  if (difference == 0) return pacer_.finish();
  sidecar_.call({"PATCH", room_counter_path(), fmt::format(R"({{"countDiff":"{}"}})", difference)},
                [this, difference](const std::optional<std::string>& body) {
                  if (body) expected_ += difference;
                  pacer_.finish();
                });
}

}  // namespace sidestep::server
