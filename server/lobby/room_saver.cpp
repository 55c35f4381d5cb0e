#include "server/lobby/room_saver.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/journal/journal_queue.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {
namespace {

// How long the disk may go without saving any room. A client gives up after 5 seconds of silence.
constexpr std::chrono::seconds kPatienceWithDisk{4};
// It must first finish a tick, at low priority.
constexpr std::chrono::seconds kMorePatienceIfSlowed{10};

}  // namespace

RoomSaver::RoomSaver(Directory& directory, JournalQueue& journal, EndConnection disconnect,
                     Time now)
    : directory_{&directory},
      journal_{&journal},
      disconnect_{std::move(disconnect)},
      gives_up_on_disk_{now + kPatienceWithDisk} {
  directory.void_all_tickets();
  for (const auto& [id, room] : directory.rooms) {
    log_info("saving room {} with {} seats", room.name, room.seats.size());
    room.channel->send(CloseRoom{id, "the server stopped", true});
  }
}

void RoomSaver::poll(Time now) {
  const DisconnectNotice saved{
      DisconnectReason::REASON_ROOM_SAVED,
      "the server has saved the room and is stopping; resume once it is back"};
  const DisconnectNotice unsaved{DisconnectReason::REASON_SERVER_STOPPED,
                                 "the server has stopped, and could not save the room"};
  std::map<RoomId, RoomEntry>& rooms = directory_->rooms;
  for (const SaveReport& report : journal_->saves.take_all()) {
    gives_up_on_disk_ = now + kPatienceWithDisk;
    const auto room =
        std::ranges::find(rooms, report.seed, [](const auto& each) { return each.second.seed; });
    if (room != rooms.end()) dismiss(room->second, report.saved ? saved : unsaved);
  }
  for (auto next = rooms.begin(); next != rooms.end();) {
    RoomEntry& room = (next++)->second;
    if (now < gives_up_on_disk_ + (room.slowed ? kMorePatienceIfSlowed : Duration{})) continue;
    log_error("room {} is not saved yet, and its players are told so", room.name);
    dismiss(room, {DisconnectReason::REASON_SERVER_STOPPED,
                   "the server has stopped, and could not save the room in time"});
  }
}

void RoomSaver::dismiss(RoomEntry& room, const DisconnectNotice& notice) {
  while (!room.seats.empty()) {
    Seat& seat = directory_->oldest_seat_of(room);
    if (seat.connection) disconnect_(*seat.connection, notice);
    directory_->remove(seat);
  }
  directory_->remove(room);
}

}  // namespace sidestep::server
