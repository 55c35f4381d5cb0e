#include "server/lobby/lobby.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {
namespace {

// Long enough for a page to load again and ask for its seat.
constexpr std::chrono::seconds kDrainPatienceWithDrop{5};

}  // namespace

void Lobby::await(const AwaitedRoom& room) {
  awaited_[room.facts.seed] = room.facts;
  for (const Profile& profile : room.people) {
    seats_given_ = std::max(seats_given_, number(profile.id));
    awaited_resumes_[profile.resume] = room.facts.seed;
  }
}

void Lobby::reopen(const RoomFacts& facts, const std::shared_ptr<SavedRoom>& saved, Time now) {
  awaited_.erase(facts.seed);
  if (awaited_.empty()) awaited_resumes_.clear();
  if (!saved || stopping_) return;
  RoomEntry& room = add_room(facts, now);
  room.status = script::room_status(saved->state.host_data);
  room.has_may_join = saved->has_may_join;
  room.is_used = true;
  std::vector<PlayerId> taken_over;
  for (SavedSeat& saved_seat : saved->seats) {
    Profile& profile = saved_seat.profile;
    // Journals from different servers may have been put in one folder.
    if (seats().contains(profile.id)) profile.id = PlayerId{++seats_given_};
    const std::vector<PlayerId> others = directory_.seats_of(profile.user_id);
    const auto is_in_another = [&](PlayerId other) { return seats().at(other).room != &room; };
    if (has_one_seat(profile, *facts.world) && std::ranges::any_of(others, is_in_another)) {
      taken_over.push_back(profile.id);
    }
    Seat& seat = directory_.add(profile, room);
    seat.stage = Seat::Stage::kGranted;
    seat.entered = true;
    seat.lapses = now + from_seconds(settings_->sessions.grace_seconds);
  }
  room.channel->send(OpenRoom{room.id, facts, saved, keeping_});
  send_present_script(room);
  // They joined afresh while it was being recovered.
  for (const PlayerId player : taken_over) kick(player, {DisconnectReason::REASON_DISPLACED}, now);
}

RoomEntry& Lobby::add_room(const RoomFacts& facts, Time now) {
  RoomEntry& room = directory_.add({facts, RoomId{++rooms_opened_}, idlest_channel(), now});
  compare_with_present(room);
  return room;
}

WorkerChannel* Lobby::idlest_channel() const {
  std::map<const WorkerChannel*, std::size_t> load;
  for (const auto& [id, room] : directory_.rooms) load[room.channel] += 1 + room.seats.size();
  return *std::ranges::min_element(channels_, {},
                                   [&](const WorkerChannel* channel) { return load[channel]; });
}

void Lobby::connected(PlayerId player, ConnectionId connection) {
  Seat& seat = directory_.seats.at(player);
  directory_.void_ticket(seat);
  seat.connection = connection;
  seat.profile.save = {};  // Their room has it now.
  log_info("player {} ({}) {} room {}", number(player), seat.profile.name,
           seat.entered ? "is back in" : "entered", seat.room->name);
  seat.entered = true;
  seat.room->is_used |= !seat.profile.spectator;
}

void Lobby::dropped(PlayerId player, Time now) {
  Seat& seat = directory_.seats.at(player);
  seat.connection.reset();
  seat.lapses = now + from_seconds(settings_->sessions.grace_seconds);
  if (draining_) seat.holds_drain_until = now + kDrainPatienceWithDrop;
  seat.room->channel->send(DropPlayer{seat.room->id, player});
  metrics_->drops.add();
  log_info("player {} ({}) dropped", number(player), seat.profile.name);
}

void Lobby::left(PlayerId player, Time now) {
  metrics_->leaves.add();
  release(directory_.seats.at(player), "left", now);
}

bool Lobby::kick(PlayerId player, const DisconnectNotice& notice, Time now) {
  if (!seats().contains(player)) return false;
  if (applications_.contains(player)) {
    refuse(player, {Cause::kRefused, notice.message}, now);
    return true;
  }
  Seat& seat = directory_.seats.at(player);
  if (seat.connection) disconnect_(*seat.connection, notice);
  RoomEntry& room = *seat.room;
  release(seat, code_of(notice.reason), now);
  if (notice.reason == DisconnectReason::REASON_NO_SPACE) room.crowded = true;
  return true;
}

void Lobby::release(Seat& seat, const std::string& reason, Time now) {
  const PlayerId id = seat.profile.id;
  RoomEntry& room = *seat.room;
  log_info("player {} ({}) left room {}", number(id), seat.profile.name, room.name);
  if (!saving_) {
    if (seat.stage == Seat::Stage::kGranted && !seat.entered) {
      if (seat.profile.transferred) {
        room.is_used = true;
        room.channel->send(AdmitAbsent{room.id, seat.profile});
      } else if (seat.profile.holds_save) {
        release_save(seat.profile.user_id, room.seed);
      }
    }
    room.channel->send(RemovePlayer{room.id, id, reason});
  }
  if (seat.entered && !seat.profile.spectator) room.crowded = false;
  directory_.remove(seat);
  room.empty_since = now;
}

void Lobby::command(RoomId room, Command command, OnCommandAnswer respond, Time now) {
  if (saving_) return respond(Refusal{Cause::kDraining, "the server is stopping"});
  const auto found = rooms().find(room);
  if (found == rooms().end() || found->second.opener) {
    return respond(
        Refusal{Cause::kUnknownRoom, "there is no room with that id; /v1/admin/rooms lists them"});
  }
  directory_.rooms.at(room).is_used = true;
  found->second.channel->send(
      RunCommand{room, commands_.add(std::move(respond), now), std::move(command)});
}

void Lobby::conclude_command(const CommandAnswered& answer) {
  commands_.answer(answer.command, answer.answer);
}

void Lobby::set_listing(const RoomListing& listing) {
  if (!rooms().contains(listing.room)) return;
  RoomEntry& room = directory_.rooms.at(listing.room);
  room.has_may_join = listing.has_may_join;
  if (std::exchange(room.paused, listing.paused) != listing.paused) ++directory_.revision;
  if (std::exchange(room.status, listing.status) != listing.status) ++directory_.revision;
  if (room.status.is_private && room.status.closed) retired_codes_.add(room.name);
}

void Lobby::set_pace(const RoomPace& pace) {
  if (!rooms().contains(pace.room)) return;
  RoomEntry& room = directory_.rooms.at(pace.room);
  room.slowed = pace.slowed;
  room.behind = pace.behind;
  ++directory_.revision;
}

void Lobby::expire(Time now) {
  commands_.expire(now);
  refuse_overdue(now);
  if (saving_) return dismiss_unsaved_rooms(now);
  claim_again(now);
  place_travellers(now);
  place_waiting(now);
  for (auto next = directory_.seats.begin(); next != directory_.seats.end();) {
    Seat& seat = (next++)->second;
    if (seat.connection || now < seat.lapses) continue;
    metrics_->seats_lapsed.add();
    release(seat, "lapsed", now);
  }
  const Duration patience = from_seconds(settings_->sessions.empty_room_seconds);
  for (auto next = directory_.rooms.begin(); next != directory_.rooms.end();) {
    const RoomEntry& room = (next++)->second;
    if (room.seats.empty() && now - room.empty_since >= patience) {
      close_room(room.id, {DisconnectReason::REASON_ROOM_CLOSED, "it was empty"}, now);
    }
  }
}

void Lobby::drain(Time deadline, Time now) {
  stop_admitting(now);
  for (auto next = directory_.seats.begin(); next != directory_.seats.end();) {
    Seat& seat = (next++)->second;
    if (!seat.entered && !seat.profile.transferred) release(seat, "lapsed", now);
  }
  for (WorkerChannel* channel : channels_) channel->send(AnnounceDrain{deadline});
}

void Lobby::replace_worlds(HostedWorlds worlds) {
  worlds_ = std::move(worlds);
  for (auto& [id, room] : directory_.rooms) {
    compare_with_present(room);
    send_present_script(room);
  }
  ++directory_.revision;
  log_info("the worlds were reloaded");
}

void Lobby::compare_with_present(RoomEntry& room) const {
  const HostedWorld* world = world_named(worlds_, room.world->settings.name);
  room.outdated = world == nullptr || !same_world(*room.world, *world);
  room.listed_by_default = !room.named || (world != nullptr && world->settings.list_named_rooms);
}

void Lobby::send_present_script(const RoomEntry& room) {
  const HostedWorld* world = world_named(worlds_, room.world->settings.name);
  if (world == nullptr || saving_) return;
  if (world->settings.has_saves() && !room.world->settings.has_saves()) {
    return log_warning("room {} keeps its old script, since it was opened without saves",
                       room.name);
  }
  room.channel->send(ReloadScript{room.id, world->script});
}

bool Lobby::in_play(Time now) const {
  return std::ranges::any_of(directory_.seats, [&](const auto& entry) {
    const Seat& seat = entry.second;
    const bool expected = (seat.ticket && now < seat.ticket_ends) || now < seat.holds_drain_until;
    return !seat.profile.spectator && (seat.connection || expected);
  });
}

}  // namespace sidestep::server
