#pragma once

#include <vector>

#include "server/journal/scribe.hpp"

namespace sidestep::server {

struct RecoveredRoom {
  RoomFacts facts;
  SavedRoom saved;
};

/// Brings each room that has an unfinished journal to where that ends, oldest room first, and tells
/// the scribe of every file. One that is corrupt or of a later format is logged and set aside. A
/// room whose map and settings are those of one of `worlds` shares it. Call it before the scribe
/// runs.
std::vector<RecoveredRoom> recover_rooms(Disk& disk, const HostedWorlds& worlds, Scribe& scribe);

}  // namespace sidestep::server
