#pragma once

#include "server/lobby/lobby.hpp"

namespace sidestep::server {

struct NewRoom {
  std::shared_ptr<const HostedWorld> world;
  std::string name;
};

using Match = std::variant<RoomId, NewRoom, Refusal>;

/// Where a request belongs. Without a room's name, that is the fullest room that has a free seat
/// and space, and that nobody opened by name.
Match find_match(const JoinRequest& request, const HostedWorlds& worlds,
                 const std::map<RoomId, RoomEntry>& rooms);

}  // namespace sidestep::server
