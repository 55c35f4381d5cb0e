#pragma once

#include "server/rooms/members.hpp"

namespace sidestep::server {

/// Copies out of a world the room's table, and each member's team and private table.
class StateCapturer {
 public:
  /// Always pass the same world. What it gives lasts until the next call.
  const CapturedState& capture(const sim::World& world, std::uint32_t tick, const Members& members);

 private:
  struct Team {
    TrackedTable table;
    bool has_members = false;  ///< So far in this capture.
  };

  const SharedVersion& capture_team(const sim::World& world, const std::string& name);

  TrackedTable room_;
  std::map<std::string, Team> teams_;
  CapturedState state_;
};

}  // namespace sidestep::server
