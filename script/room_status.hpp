#pragma once

#include <optional>

#include "script/person.hpp"
#include "sim/core/value.hpp"

// What a script has decided about who finds its room and who stays in it. A script only notes it in
// the world's host data, which each of these takes, and the server acts on it after the step. So it
// outlasts a crash, and a playback has no effect outside the world.

namespace sidestep::script {

/// As `sim::Table::weight` counts.
inline constexpr std::size_t kMostMetadataBytes = 8 * 1024;

struct RoomStatus {
  bool is_named = false;    ///< Matchmaking sends nobody there.
  bool is_private = false;  ///< It is never listed.
  bool listed_at_first = true;
  std::optional<bool> listed;  ///< If the script has chosen.
  bool locked = false;
  std::optional<std::string> closed;  ///< The reason.
  sim::Table metadata;
  friend bool operator==(const RoomStatus&, const RoomStatus&) = default;
};

RoomStatus room_status(const sim::Table& host_data);
void set_room_status(sim::Table& host_data, const RoomStatus& status);
/// The same for that one part. It lasts until the world next changes.
const sim::Table& room_metadata(const sim::Table& host_data);
void set_room_metadata(sim::Table& host_data, const sim::Table& metadata);

/// Whether anyone has been kicked, and has yet to leave.
bool has_kicks(const sim::Table& host_data);
/// Null unless they have. It lasts until the world next changes.
const std::string* kick_reason(const sim::Table& host_data, Person person);
/// With no reason, it forgets the kick.
void set_kick(sim::Table& host_data, Person person, const std::optional<std::string>& reason);

}  // namespace sidestep::script
