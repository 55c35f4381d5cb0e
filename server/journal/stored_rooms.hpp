#pragma once

#include "server/journal/recovery_plan.hpp"
#include "server/store/rooms.hpp"

// Rooms as the store has them, which is in the records of a journal. Only the thread that has the
// database may call those that take it, or `to_stored_room`.

namespace sidestep::server {

/// Users' saves are committed with a checkpoint, and so need not be in it.
void leave_out_saves(SavedRoom& saved);
/// That field of a serialised checkpoint. It seldom changes, and so is made apart from the rest.
std::string seats_field(const std::vector<SavedSeat>& seats);
/// It has the seats of `saved`, and then those of `more_seats`, which `seats_field` gave. `inputs`
/// are as `SeatTable::held_inputs` gives them.
StoredRoom to_stored_room(const RoomFacts& facts, const SavedRoom& saved,
                          std::string_view more_seats, const stored::Tick& inputs,
                          const config::Limits& limits);
/// As `put_room`, for one whose world or script may be new to the store.
void put_room_and_assets(Database& database, const StoredRoom& room,
                         const std::shared_ptr<const HostedWorld>& world,
                         const std::shared_ptr<const ScriptSource>& script);

std::string steps_record(std::string_view steps);
std::string arrival_record(const Arrival& arrival);

/// Gives each open room the claims of its checkpoint. One that cannot be read is logged, and put to
/// sleep as it is.
std::list<RecoveryPlan> plan_stored_rooms(Database& database, const HostedWorlds& worlds);
/// For a sleeping room of that world. It keeps its map, and takes the world's present settings.
/// Throws journal::Unreadable.
RecoveryPlan plan_waking(Database& database, const StoredRoom& room,
                         const std::shared_ptr<const HostedWorld>& present);
/// One that cannot be read is logged, and left as it is.
std::vector<Arrival> find_arrivals(Database& database);

}  // namespace sidestep::server
