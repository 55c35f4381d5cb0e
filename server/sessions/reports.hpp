#pragma once

#include <variant>

#include "config/settings/settings.hpp"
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

using Report = std::variant<DropConnection, RoomFailed, RoomPace, Event>;

/// What the rooms and sessions of one worker share, on whichever thread they run.
struct WorkerServices {
  const config::Limits& limits;
  Metrics& metrics;
  Mailbox<Report>& reports;
};

}  // namespace sidestep::server
