#pragma once

#include "server/lobby/lobby.hpp"

namespace sidestep::server {

struct NewRoom {
  std::shared_ptr<const HostedWorld> world;
  std::string name;
};

using Match = std::variant<RoomId, NewRoom, Refusal>;

/// Whether one who names no room may be sent to this one.
bool is_matchable(const RoomEntry& room, bool spectator);

/// Where a request belongs. Without a room's name, that is the fullest matchable room of its world.
/// No new room takes the name of an awaited one.
Match find_match(const JoinRequest& request, const HostedWorlds& worlds,
                 const std::map<RoomId, RoomEntry>& rooms,
                 const std::map<std::uint64_t, AwaitedRoom>& awaited);

/// For one who asks for an awaited room, or for a seat in it.
Refusal still_recovering();

}  // namespace sidestep::server
