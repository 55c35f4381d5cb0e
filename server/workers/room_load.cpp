#include "server/workers/room_load.hpp"

#include <algorithm>

namespace sidestep::server {
namespace {

// One hiccup is let pass, and so is a hundredth of the time.
constexpr Duration kToleratedOverrun = std::chrono::milliseconds{50};
constexpr int kTimeForEachForgiven = 100;
// It doubles at each relapse, since the neighbours pay for each.
constexpr Duration kFirstProbation = std::chrono::seconds{30};
constexpr Duration kLongestProbation = std::chrono::hours{1};
constexpr Duration kTicksJudgedEvery = std::chrono::seconds{1};

}  // namespace

void RoomLoad::add(Duration cost, Duration budget, Time now) {
  last_cost_ = cost;
  if (recent_cost_) *recent_cost_ += cost;
  if (cost <= budget) return;
  const Duration forgiven = (now - std::exchange(overran_at_, now)) / kTimeForEachForgiven;
  overrun_ = std::max(overrun_ - forgiven, Duration{}) + cost - budget;
  if (overrun_ <= kToleratedOverrun) return;
  overrun_ = kToleratedOverrun;
  slow(now);
}

void RoomLoad::slow(Time now) {
  if (!is_slowed(now)) probation_ = std::clamp(2 * probation_, kFirstProbation, kLongestProbation);
  slowed_until_ = now + probation_;
}

void RoomLoad::add_ticks(Duration cost, Duration length, Time now) {
  ticks_excess_ += cost - length;
  if (now - ticks_judged_at_ < kTicksJudgedEvery) return;
  ticks_judged_at_ = now;
  if (std::exchange(ticks_excess_, {}) <= Duration{}) {
    behind_since_.reset();
  } else if (!behind_since_) {
    behind_since_ = now;
  }
}

}  // namespace sidestep::server
