#pragma once

#include <optional>

#include "server/core/log.hpp"
#include "server/lobby/lobby.hpp"

namespace sidestep::server {

/// Takes a server from refusing new players to having no rooms. It has no clock or socket.
class Drain {
 public:
  /// Players have so many seconds to finish. The lobby must outlive it.
  Drain(Lobby& lobby, double seconds) : lobby_{&lobby}, seconds_{seconds} {}

  /// False if it has started already.
  bool start(Time now) {
    if (deadline_) return false;
    deadline_ = now + from_seconds(seconds_);
    lobby_->drain(*deadline_, now);
    log_info("draining: {} players have up to {} s", lobby_->counts().players, seconds_);
    return true;
  }

  /// Closes the rooms without waiting for their players.
  void hurry(Time now) {
    log_info("stopping now");
    hurried_ = true;
    lobby_->close_all(now);
  }

  [[nodiscard]] bool is_hurried() const { return hurried_; }

  /// Call it ten times a second. True once the rooms have closed, and their players have been told.
  /// `still_sending` is whether any connection has yet to take its last bytes.
  [[nodiscard]] bool step(Time now, bool still_sending) {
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

 private:
  Lobby* lobby_;
  double seconds_;
  bool hurried_ = false;
  std::optional<Time> deadline_;
  std::optional<Time> rooms_closed_at_;
};

}  // namespace sidestep::server
