#pragma once

#include <functional>

#include "config/settings/settings.hpp"
#include "script/room_status.hpp"
#include "server/core/event.hpp"
#include "server/core/ids.hpp"
#include "server/core/mailbox.hpp"
#include "server/core/metrics.hpp"
#include "server/simulation/room_facts.hpp"

namespace sidestep::server {

// What a worker, or the store, tells the I/O thread.

/// This connection cannot go on. The I/O thread answers with a CloseConnection.
struct DropConnection {
  ConnectionId connection{};
  DisconnectNotice notice;
};

/// A polled link has ended. The I/O thread answers with a CloseConnection, once it has seen to
/// that.
struct LinkEnded {
  ConnectionId connection{};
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

/// What the lobby goes by in admitting people. Sent whenever it changes.
struct RoomListing {
  RoomId room{};
  script::RoomStatus status;
  bool has_may_join = false;
  bool paused = false;  ///< Until the store takes what waits.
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

/// The I/O thread answers with a MovePlayer or a RefuseTransfer.
struct TransferAsked {
  PlayerId player{};
  std::string world;
  std::string room;
  std::string data;  ///< JSON as for a save, or empty.
};

/// The answer to a MovePlayer. If they have `moved`, the I/O thread answers with a RemovePlayer.
struct TransferEnded {
  PlayerId player{};
  bool moved = false;  ///< If not, they had left first.
};

/// A room had no space for one who was transferred to it, so they are still on their way.
struct ArrivalFailed {
  Arrival arrival;
};

/// The answer to a CloseRoom. The store has been given all that the room had for it.
struct RoomEnded {
  RoomId room{};
};

/// What is to be done with the outcome of a `StoreQueue::ask`.
struct StoreReply {
  std::function<void(Time now)> act;
};

using Report = std::variant<DropConnection, LinkEnded, RoomFailed, RoomPace, Event, RoomListing,
                            PlayerKicked, RoomClosed, JoinAnswered, CommandAnswered, TransferAsked,
                            TransferEnded, ArrivalFailed, RoomEnded, StoreReply>;

/// What the rooms and sessions of one worker share, on whichever thread they run.
struct WorkerServices {
  const config::Limits& limits;
  Metrics& metrics;
  Mailbox<Report>& reports;
};

}  // namespace sidestep::server
