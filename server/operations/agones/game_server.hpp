#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/url.hpp"

namespace sidestep::server {

// The names that docker/agones/ and the server agree on.
inline constexpr std::string_view kAgonesPortName = "game";
inline constexpr std::string_view kAgonesRoomCounter = "rooms";
/// We set it, and allocations select on it. The sidecar adds the prefix "agones.dev/sdk-".
inline constexpr std::string_view kAgonesPoolLabel = "accepting";
/// The Fleet's `allocationOverflow` sets it on servers that an update has left behind.
inline constexpr std::string_view kAgonesDrainLabel = "sidestep-drain";

/// What matters to us of the sidecar's record of this server.
struct GameServerRecord {
  std::string state;
  std::string last_allocated;  ///< Changes with each allocation.
  std::optional<protocol::HostPort> address;
  bool in_pool = false;
  bool unwanted = false;  ///< It is being deleted or replaced.
};

/// One line of the watch stream. Nothing if it is not a record.
std::optional<GameServerRecord> parse_watch_line(std::string_view line);

struct RoomCount {
  int count = 0;
  int capacity = 0;
};

/// The body of a reply about a counter.
std::optional<RoomCount> parse_room_count(std::string_view body);

}  // namespace sidestep::server
