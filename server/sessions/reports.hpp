#pragma once

#include "config/settings/settings.hpp"
#include "script/room_status.hpp"
#include "server/core/ids.hpp"
#include "server/core/mailbox.hpp"
#include "server/core/metrics.hpp"

namespace sidestep::server {

// What a worker tells the I/O thread.

/// This connection cannot go on. The I/O thread answers with a CloseConnection.
struct DropConnection {
  ConnectionId connection{};
  DisconnectNotice notice;
};

struct RoomFailed {
  RoomId room{};
  std::string message = "the room failed; the server's log says why";  ///< For its players.
};

/// Sent whenever either changes.
struct RoomPace {
  RoomId room{};
  bool slowed = false;  ///< It takes too much of its worker's time.
  bool behind = false;  ///< Its ticks take longer than they last, for which it will be closed.
};

/// A result that a script has emitted, on its way out of the server.
struct Event {
  std::string name;
  std::string world;
  std::string room;
  std::uint32_t tick = 0;
  std::string data = "null";  ///< JSON.
};

/// What the lobby goes by in admitting people. Sent whenever it changes.
struct RoomListing {
  RoomId room{};
  script::RoomStatus status;
  bool has_may_join = false;
  friend bool operator==(const RoomListing&, const RoomListing&) = default;
};

/// The script has removed them. The I/O thread answers with a RemovePlayer.
struct PlayerKicked {
  PlayerId player{};
  std::string reason;
};

/// The script has closed it, and all have left. The I/O thread answers with a CloseRoom.
struct RoomClosed {
  RoomId room{};
  std::string reason;
};

struct JoinAnswered {
  PlayerId player{};
  std::optional<Refusal> refusal;
};

struct CommandAnswered {
  CommandId command{};
  CommandAnswer answer;
};

using Report = std::variant<DropConnection, RoomFailed, RoomPace, Event, RoomListing, PlayerKicked,
                            RoomClosed, JoinAnswered, CommandAnswered>;

/// What the rooms and sessions of one worker share, on whichever thread they run.
struct WorkerServices {
  const config::Limits& limits;
  Metrics& metrics;
  Mailbox<Report>& reports;
};

}  // namespace sidestep::server
