#pragma once

#include <variant>

#include "server/core/refusal.hpp"
#include "server/lobby/directory.hpp"

namespace sidestep::server {

/// How long a join may take in all, however often it is placed. Our clients give up after 10
/// seconds.
inline constexpr std::chrono::seconds kPatienceWithJoins{5};

struct JoinRequest {
  std::string world;   ///< Empty: the first, or whichever has the named room.
  std::string room;    ///< Empty: the fullest with a free seat.
  std::string resume;  ///< If given, the rest is ignored.
  Profile profile;     ///< The lobby fills in the id, and the name if it is empty.
  Origin origin;
  bool create = true;       ///< Whether a room may be opened for it.
  bool is_private = false;  ///< It wants a new room, with a code for a name.
  sim::Table match;         ///< What the room's metadata must hold.
  /// The user_id of the guest that an account's holder has been. If the account has no save, it
  /// takes over that guest's.
  std::string former_user_id;
  std::string url;  ///< Of this server, as the client reaches it.
};

/// What bears on a join, beyond what it asks for.
struct Standing {
  RoomId takes_over_in{};    ///< It would replace a seat there, and so needs no free one.
  RoomId comes_from{};       ///< Matchmaking does not send it back there.
  bool is_admitted = false;  ///< A transfer that has left its room. No lock or limit stops it now.
};

/// An open room, or one that is to be opened once it has a seed.
using Match = std::variant<RoomId, RoomFacts, Refusal>;
using AwaitedRooms = std::map<std::uint64_t, RoomFacts>;  ///< By seed.

/// Whether one who names no room may be sent to this one.
bool is_matchable(const RoomEntry& room, bool spectator);

/// Where a request belongs. Without a room's name, that is the fullest matchable room of its
/// world. No new room takes the name of an awaited one.
Match find_match(const JoinRequest& request, const Standing& standing, const HostedWorlds& worlds,
                 const std::map<RoomId, RoomEntry>& rooms, const AwaitedRooms& awaited);

/// Its code is found whatever the case of the letters.
std::string as_room_code(std::string name);

Refusal unknown_room();

/// For one who asks for an awaited room, or for a seat in it.
Refusal still_recovering();

}  // namespace sidestep::server
