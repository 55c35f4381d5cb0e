#pragma once

#include "protocol/journal/journal.pb.h"
#include "server/simulation/room_facts.hpp"

// Between a room's parts and the messages of journal.proto. Reading may throw journal::Unreadable.
namespace sidestep::server {

/// How the last note of a room that is not to come back starts.
inline constexpr const char* kClosedNote = "closed: ";

/// How a step that is a leaving by a transfer gives its reason.
inline constexpr const char* kMovedReason = "moved";

/// About how much memory it would take if it shared none.
std::size_t bytes_taken_by(const SavedRoom& room);

/// Without what only a file has.
stored::Header header_of(const RoomFacts& room, const config::Limits& limits);
stored::Limits to_stored(const config::Limits& limits);
stored::World to_stored(const HostedWorld& world);
stored::Script to_stored(const ScriptSource* script);
stored::Seat to_stored(const SavedSeat& seat);
/// Without the script. It is of many small parts, and lasts as long as the arena.
stored::Checkpoint& to_stored(const SavedRoom& room, google::protobuf::Arena& arena);

/// Limits under which all that a script once finished, it finishes again on any machine.
config::Limits limits_for_playback(const stored::Limits& recorded);
/// It has no script.
HostedWorld from_stored(const stored::World& world);
/// The hosted world that is the same as this one, if there is one.
std::shared_ptr<const HostedWorld> shared_with(const HostedWorlds& hosted, HostedWorld recorded);
std::shared_ptr<const ScriptSource> from_stored(const stored::Script& script);
SavedSeat from_stored(const stored::Seat& seat);
SavedRoom from_stored(const stored::Checkpoint& checkpoint,
                      std::shared_ptr<const ScriptSource> script);

}  // namespace sidestep::server
