#pragma once

#include <optional>

#include "server/lobby/lobby.hpp"

namespace sidestep::server {

/// Takes a server from refusing new players to having no rooms. It has no clock or socket.
class Drain {
 public:
  /// Players have so many seconds to finish. The lobby must outlive it.
  Drain(Lobby& lobby, double seconds) : lobby_{&lobby}, seconds_{seconds} {}

  /// False if it has started already.
  bool start(Time now);
  /// Closes the rooms without waiting for their players.
  void hurry(Time now);
  [[nodiscard]] bool is_hurried() const { return hurried_; }

  /// Call it ten times a second. True once the rooms have closed, and their players have been told.
  /// `still_sending` is whether any connection has yet to take its last bytes.
  [[nodiscard]] bool step(Time now, bool still_sending);

 private:
  Lobby* lobby_;
  double seconds_;
  bool hurried_ = false;
  std::optional<Time> deadline_;
  std::optional<Time> rooms_closed_at_;
};

}  // namespace sidestep::server
