#include "server/lobby/lobby.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/journal/journal_queue.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {
namespace {

// Long enough for a page to load again and ask for its seat.
constexpr std::chrono::seconds kDrainPatienceWithDrop{5};
// How long the disk may go without saving any room. A client gives up after 5 seconds of silence.
constexpr std::chrono::seconds kPatienceWithDisk{4};
// It must first finish a tick, at low priority.
constexpr std::chrono::seconds kMorePatienceIfSlowed{10};

}  // namespace

std::variant<Grant, Refusal> Lobby::join(JoinRequest request, Time now) {
  if (!request.resume.empty()) return resume(request, now);
  if (draining_)
    return Refusal{Cause::kDraining, "the server is stopping and takes no new players"};
  if (directory_.seats.size() >= static_cast<std::size_t>(settings_->limits.players)) {
    return Refusal{Cause::kTooManyPlayers, fmt::format("the server has reached limits.players ({})",
                                                       settings_->limits.players)};
  }
  if (directory_.seat_quota.is_used_up(request.origin)) {
    return Refusal{
        Cause::kTooManySeatsForAddress,
        fmt::format("your network has as many players here as it may ({}); try again later",
                    directory_.seat_quota.most())};
  }
  if (std::ranges::any_of(worlds_, [](const auto& world) { return world->recording != nullptr; })) {
    request.profile.spectator = true;
  }
  Match match = find_match(request, worlds_, directory_.rooms, awaited_);
  if (const auto* wanted = std::get_if<RoomFacts>(&match)) {
    match = open_new_room(*wanted, request.origin, now);
  }
  if (auto* refusal = std::get_if<Refusal>(&match)) return std::move(*refusal);

  Profile& profile = request.profile;
  const std::string secret = make_secret();
  profile.id = PlayerId{++seats_given_};
  profile.resume = digest_of(secret);
  if (profile.name.empty()) profile.name = fmt::format("Player {}", number(profile.id));
  Seat& seat = directory_.add(std::move(profile), directory_.rooms.at(std::get<RoomId>(match)));
  directory_.charge(seat, request.origin);
  metrics_->joins.add();
  return grant(seat, secret, now);
}

Grant Lobby::grant(Seat& seat, const std::string& resume, Time now) {
  const Time ticket_ends = now + from_seconds(settings_->sessions.seat_seconds);
  return {&seat, directory_.issue_ticket(seat, ticket_ends), resume};
}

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
  if (!saved || saving_) return;
  RoomEntry& room = add_room(facts, now);
  for (auto& [profile, entity] : saved->seats) {
    // Journals from different servers may have been put in one folder.
    if (seats().contains(profile.id)) profile.id = PlayerId{++seats_given_};
    Seat& seat = directory_.add(profile, room);
    seat.entered = true;
    seat.lapses = now + from_seconds(settings_->sessions.grace_seconds);
  }
  room.channel->send(OpenRoom{room.id, facts, saved, journal_});
  send_present_script(room);
}

// The secret stays the same, so a player whose answer is lost on the way can ask again.
std::variant<Grant, Refusal> Lobby::resume(const JoinRequest& request, Time now) {
  if (saving_) return Refusal{Cause::kDraining, "the server is stopping; resume once it is back"};
  const Digest digest = digest_of(request.resume);
  Seat* found = directory_.find_resume(digest);
  if (found == nullptr) {
    const auto room = awaited_resumes_.find(digest);
    if (room != awaited_resumes_.end() && awaited_.contains(room->second))
      return still_recovering();
    return Refusal{Cause::kUnknownResume,
                   "that seat is gone: its player left, or sessions.grace_seconds ran out"};
  }
  Seat& seat = *found;
  if (seat.connection) {
    disconnect_(*seat.connection,
                {DisconnectReason::REASON_DISPLACED, "this player has resumed elsewhere"});
    dropped(seat.profile.id, now);
  }
  if (!seat.origin) directory_.charge(seat, request.origin);  // A journal holds no addresses.
  metrics_->resumes.add();
  return grant(seat, request.resume, now);
}

Match Lobby::open_new_room(RoomFacts facts, const Origin& origin, Time now) {
  if (directory_.rooms.size() + awaited_.size() >=
      static_cast<std::size_t>(settings_->limits.rooms)) {
    return Refusal{Cause::kTooManyRooms, fmt::format("the server has reached limits.rooms ({})",
                                                     settings_->limits.rooms)};
  }
  if (directory_.room_quota.is_used_up(origin)) {
    return Refusal{Cause::kTooManyRoomsForAddress,
                   fmt::format("your network has as many rooms open here as it may ({}); join one "
                               "that is open, or try again later",
                               directory_.room_quota.most())};
  }
  log_info("room {} opened in {}", facts.name, facts.world->settings.name);
  metrics_->rooms_opened.add();
  facts.seed = seeds_.next();
  const RoomEntry& room = add_room(facts, now);
  room.channel->send(OpenRoom{room.id, facts, nullptr, journal_});
  return room.id;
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
  log_info("player {} ({}) {} room {}", number(player), seat.profile.name,
           seat.entered ? "is back in" : "entered", seat.room->name);
  seat.entered = true;
}

void Lobby::dropped(PlayerId player, Time now) {
  Seat& seat = directory_.seats.at(player);
  seat.connection.reset();
  seat.lapses = now + from_seconds(settings_->sessions.grace_seconds);
  if (draining_) seat.holds_drain_until = now + kDrainPatienceWithDrop;
  metrics_->drops.add();
  log_info("player {} ({}) dropped", number(player), seat.profile.name);
}

void Lobby::left(PlayerId player, Time now) {
  metrics_->leaves.add();
  release(directory_.seats.at(player), "left", now);
}

bool Lobby::kick(PlayerId player, const DisconnectNotice& notice, Time now) {
  if (!seats().contains(player)) return false;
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
  if (seat.entered && !saving_) room.channel->send(RemovePlayer{room.id, id, reason});
  if (seat.entered && !seat.profile.spectator) room.crowded = false;
  directory_.remove(seat);
  if (room.seats.empty()) room.empty_since = now;
}

bool Lobby::close_room(RoomId id, const DisconnectNotice& notice, Time now) {
  if (!rooms().contains(id) || saving_) return false;
  RoomEntry& room = directory_.rooms.at(id);
  while (!room.seats.empty()) kick(*room.seats.begin(), notice, now);
  log_info("room {} closed: {}", room.name, notice.message);
  room.channel->send(CloseRoom{id, notice.message});
  directory_.remove(room);
  return true;
}

void Lobby::set_pace(const RoomPace& pace) {
  if (!rooms().contains(pace.room)) return;
  RoomEntry& room = directory_.rooms.at(pace.room);
  room.slowed = pace.slowed;
  room.behind = pace.behind;
  ++directory_.revision;
}

void Lobby::close_all(Time now) {
  if (journal_ == nullptr) {
    const DisconnectNotice notice{DisconnectReason::REASON_SERVER_STOPPED,
                                  "the server has stopped"};
    while (!rooms().empty()) close_room(rooms().begin()->first, notice, now);
    return;
  }
  if (std::exchange(saving_, true)) return;
  draining_ = true;
  gives_up_on_disk_ = now + kPatienceWithDisk;
  directory_.void_all_tickets();
  for (const auto& [id, room] : rooms()) {
    log_info("saving room {} with {} seats", room.name, room.seats.size());
    room.channel->send(CloseRoom{id, "the server stopped", true});
  }
}

void Lobby::dismiss_saved_rooms(Time now) {
  const DisconnectNotice saved{
      DisconnectReason::REASON_ROOM_SAVED,
      "the server has saved the room and is stopping; resume once it is back"};
  const DisconnectNotice unsaved{DisconnectReason::REASON_SERVER_STOPPED,
                                 "the server has stopped, and could not save the room"};
  for (const SaveReport& report : journal_->saves.take_all()) {
    gives_up_on_disk_ = now + kPatienceWithDisk;
    const auto room = std::ranges::find(directory_.rooms, report.seed,
                                        [](const auto& each) { return each.second.seed; });
    if (room != directory_.rooms.end()) dismiss(room->second, report.saved ? saved : unsaved);
  }
  for (auto next = directory_.rooms.begin(); next != directory_.rooms.end();) {
    RoomEntry& room = (next++)->second;
    if (now < gives_up_on_disk_ + (room.slowed ? kMorePatienceIfSlowed : Duration{})) continue;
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

void Lobby::expire(Time now) {
  if (saving_) return dismiss_saved_rooms(now);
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
  draining_ = true;
  for (auto next = directory_.seats.begin(); next != directory_.seats.end();) {
    Seat& seat = (next++)->second;
    if (!seat.entered) release(seat, "lapsed", now);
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
  room.listed = !room.named || (world != nullptr && world->settings.list_named_rooms);
}

void Lobby::send_present_script(const RoomEntry& room) {
  const HostedWorld* world = world_named(worlds_, room.world->settings.name);
  if (world != nullptr && !saving_) room.channel->send(ReloadScript{room.id, world->script});
}

bool Lobby::in_play(Time now) const {
  return std::ranges::any_of(directory_.seats, [&](const auto& entry) {
    const Seat& seat = entry.second;
    const bool expected = (seat.ticket && now < seat.ticket_ends) || now < seat.holds_drain_until;
    return !seat.profile.spectator && (seat.connection || expected);
  });
}

}  // namespace sidestep::server
