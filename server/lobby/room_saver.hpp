#pragma once

#include <functional>

#include "server/core/refusal.hpp"
#include "server/lobby/directory.hpp"

namespace sidestep::server {

struct JournalQueue;

/// Ends a connection, without calling the lobby back.
using EndConnection = std::function<void(ConnectionId, const DisconnectNotice&)>;

/// Has a stopping server's rooms saved with their players in them, who stay connected until it can
/// tell them how that went.
class RoomSaver {
 public:
  /// Tells every room to save itself. The directory and the queue must outlive it.
  RoomSaver(Directory& directory, JournalQueue& journal, EndConnection disconnect, Time now);

  /// Removes the rooms that the disk has answered for, or has taken too long over.
  void poll(Time now);

 private:
  void dismiss(RoomEntry& room, const DisconnectNotice& notice);

  Directory* directory_;
  JournalQueue* journal_;
  EndConnection disconnect_;
  Time gives_up_on_disk_;
};

}  // namespace sidestep::server
