#include "server/core/log.hpp"
#include "server/lobby/lobby.hpp"
#include "server/store/rooms.hpp"
#include "server/store/store_queue.hpp"
#include "server/workers/worker_channel.hpp"

// How a room ends: for good, asleep, or saved with its players for the next server. Each ending
// goes to the store after the room's own last commit.

namespace sidestep::server {
namespace {

// How long the store may go without saving any room. A client gives up after 5 seconds of silence.
constexpr std::chrono::seconds kPatienceWithStore{4};
// It must first finish a tick, at low priority.
constexpr std::chrono::seconds kMorePatienceIfSlowed{10};

}  // namespace

bool Lobby::is_persistent(const RoomFacts& room) const {
  const HostedWorld* present = world_named(worlds_, room.world->settings.name);
  return keeping_.store != nullptr && room.named &&
         (present != nullptr ? present : room.world.get())->settings.persistent;
}

bool Lobby::close_room(RoomId id, const DisconnectNotice& notice, Time now) {
  if (!rooms().contains(id) || saving_) return false;
  RoomEntry& room = directory_.rooms.at(id);
  if (room.opener && applications_.contains(*room.opener)) {
    withdraw(*room.opener).respond(Refusal{Cause::kRoomUnavailable, notice.message}, now);
  }
  const std::vector<Application> waiting = withdraw_all(room);
  while (!room.seats.empty()) kick(*room.seats.begin(), notice, now);
  if (!room.opener) {
    const bool sleeps = is_persistent(room) && room.is_used && !room.status.closed;
    log_info("room {} {}: {}", room.name, sleeps ? "fell asleep" : "closed", notice.message);
    if (room.status.is_private && !sleeps) retired_codes_.add(room.name);
    closing_[id] = {room, sleeps};
  }
  room.channel->send(CloseRoom{id, notice.message});
  directory_.remove(room);
  for (const Application& application : waiting) place(application, now);
  return true;
}

void Lobby::fail_room(RoomId id, const std::string& message, Time now) {
  if (!saving_) {
    close_room(id, {DisconnectReason::REASON_ROOM_FAILED, message}, now);
  } else if (rooms().contains(id)) {
    has_failed_to_save_ = true;
    RoomEntry& room = directory_.rooms.at(id);
    log_error("room {} was NOT saved; it can come back only as it was last committed", room.name);
    dismiss(room, {DisconnectReason::REASON_SERVER_STOPPED,
                   "the server has stopped, and could not save the room"});
  }
}

void Lobby::conclude_closing(RoomId id, Time now) {
  if (keeping_.store == nullptr) return forget_closed(id, now);
  StoreJob job{.work = [](Database&) {}};
  if (const auto closed = closing_.find(id); closed != closing_.end()) {
    job.work = [uid = uid_of_room(closed->second.facts.seed), sleeps = closed->second.sleeps](
                   Database& database) { end_room(database, uid, sleeps); };
  } else if (!rooms().contains(id)) {
    return;
  }
  job.done = [this, id, store = keeping_.store](const std::optional<Refusal>&) {
    store->report(StoreReply{[this, id](Time then) { forget_closed(id, then); }});
  };
  keeping_.store->post(std::move(job));
}

void Lobby::forget_closed(RoomId id, Time now) {
  // A room that failed has not answered for those whom it was told to move.
  std::erase_if(leaving_, [&](const auto& each) {
    if (each.second.comes_from == id) free_held_seat(each.second.held_seat);
    return each.second.comes_from == id;
  });
  closing_.erase(id);
  if (!rooms().contains(id)) return place_waiting(now);
  gives_up_on_store_ = now + kPatienceWithStore;
  dismiss(directory_.rooms.at(id),
          {DisconnectReason::REASON_ROOM_SAVED,
           "the server has saved the room and is stopping; resume once it is back"});
}

void Lobby::close_all(Time now) {
  if (std::exchange(stopping_, true)) return;
  stop_admitting(now);
  if (keeping_.store == nullptr || !saves_rooms_) {
    const DisconnectNotice notice{DisconnectReason::REASON_SERVER_STOPPED,
                                  "the server has stopped"};
    while (!rooms().empty()) close_room(rooms().begin()->first, notice, now);
    return;
  }
  saving_ = true;
  gives_up_on_store_ = now + kPatienceWithStore;
  directory_.void_all_tickets();
  for (const auto& [id, room] : rooms()) {
    log_info("saving room {} with {} seats", room.name, room.seats.size());
    room.channel->send(CloseRoom{id, "the server stopped", true});
  }
}

void Lobby::dismiss_unsaved_rooms(Time now) {
  for (auto next = directory_.rooms.begin(); next != directory_.rooms.end();) {
    RoomEntry& room = (next++)->second;
    if (now < gives_up_on_store_ + (room.slowed ? kMorePatienceIfSlowed : Duration{})) continue;
    log_error("room {} is not saved yet, and its players are told so", room.name);
    dismiss(room, {DisconnectReason::REASON_SERVER_STOPPED,
                   "the server has stopped, and could not save the room in time"});
  }
}

void Lobby::dismiss(RoomEntry& room, const DisconnectNotice& notice) {
  while (!room.seats.empty()) {
    Seat& seat = directory_.seats.at(*room.seats.begin());
    if (seat.connection) disconnect_(*seat.connection, notice);
    directory_.remove(seat);
  }
  directory_.remove(room);
}

}  // namespace sidestep::server
