#pragma once

#include <variant>

#include "server/core/refusal.hpp"
#include "server/lobby/directory.hpp"

namespace sidestep::server {

struct JoinRequest {
  std::string world;   ///< Empty: the first, or whichever has the named room.
  std::string room;    ///< Empty: the fullest with a free seat.
  std::string resume;  ///< If given, the rest is ignored.
  Profile profile;     ///< The lobby fills in the id, and the name if it is empty.
  Origin origin;
};

/// An open room, or one that is to be opened once it has a seed.
using Match = std::variant<RoomId, RoomFacts, Refusal>;
using AwaitedRooms = std::map<std::uint64_t, RoomFacts>;  ///< By seed.

/// Whether one who names no room may be sent to this one.
bool is_matchable(const RoomEntry& room, bool spectator);

/// Where a request belongs. Without a room's name, that is the fullest matchable room of its world.
/// No new room takes the name of an awaited one.
Match find_match(const JoinRequest& request, const HostedWorlds& worlds,
                 const std::map<RoomId, RoomEntry>& rooms, const AwaitedRooms& awaited);

/// For one who asks for an awaited room, or for a seat in it.
Refusal still_recovering();

}  // namespace sidestep::server
