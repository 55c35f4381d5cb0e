#include "server/operations/drain.hpp"

#include "server/core/log.hpp"

namespace sidestep::server {

bool Drain::start(Time now) {
  if (deadline_) return false;
  deadline_ = now + from_seconds(seconds_);
  lobby_->drain(*deadline_, now);
  log_info("draining: {} players have up to {} s", lobby_->counts().players, seconds_);
  return true;
}

void Drain::hurry(Time now) {
  log_info("stopping now");
  hurried_ = true;
  lobby_->close_all(now);
}

bool Drain::step(Time now, bool still_sending) {
  constexpr std::chrono::seconds kTimeToTakeNotices{1};
  if (!deadline_) return false;
  if (!rooms_closed_at_) {
    if (!hurried_ && now < *deadline_ && lobby_->in_play(now)) return false;
    lobby_->close_all(now);
    rooms_closed_at_ = now;
  }
  if (lobby_->saving()) {
    rooms_closed_at_ = now;
    return false;
  }
  return !still_sending || now - *rooms_closed_at_ >= kTimeToTakeNotices;
}

}  // namespace sidestep::server
