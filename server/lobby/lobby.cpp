#include "server/lobby/lobby.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/lobby/matchmaking.hpp"

namespace sidestep::server {
namespace {

// How long the disk may go without saving any room. A client gives up after 5 seconds of silence.
constexpr std::chrono::seconds kPatienceWithDisk{4};
// It must first finish a tick, at low priority.
constexpr std::chrono::seconds kMorePatienceIfSlowed{10};
// Long enough for a page to load again and ask for its seat.
constexpr std::chrono::seconds kDrainPatienceWithDrop{5};

}  // namespace

Lobby::Lobby(const config::Settings& settings, HostedWorlds worlds,
             std::vector<WorkerChannel*> channels, Metrics& metrics, std::uint64_t seed,
             EndConnection disconnect)
    : settings_{&settings},
      worlds_{std::move(worlds)},
      channels_{std::move(channels)},
      metrics_{&metrics},
      seeds_{seed},
      disconnect_{std::move(disconnect)},
      quotas_{settings.limits} {}

std::variant<Grant, Refusal> Lobby::join(JoinRequest request, Time now) {
  if (!request.resume.empty()) return resume(request, now);
  if (draining_)
    return Refusal{Cause::kDraining, "the server is stopping and takes no new players"};
  if (seats_.size() >= static_cast<std::size_t>(settings_->limits.players)) {
    return Refusal{Cause::kTooManyPlayers, fmt::format("the server has reached limits.players ({})",
                                                       settings_->limits.players)};
  }
  if (auto refusal = quotas_.refuse_seat(request.origin)) return std::move(*refusal);
  if (std::ranges::any_of(worlds_, [](const auto& world) { return world->recording != nullptr; })) {
    request.profile.spectator = true;
  }
  std::variant<RoomEntry*, Refusal> choice = choose_room(request, now);
  if (auto* refusal = std::get_if<Refusal>(&choice)) return std::move(*refusal);

  Profile& profile = request.profile;
  const std::string secret = make_secret();
  profile.id = PlayerId{++seats_given_};
  profile.resume = digest_of(secret);
  if (profile.name.empty()) profile.name = fmt::format("Player {}", number(profile.id));
  Seat& seat = add_seat(std::move(profile), *std::get<RoomEntry*>(choice));
  charge(seat, request.origin);
  metrics_->joins.add();
  return Grant{&seat, issue_ticket(seat, now), secret};
}

Seat& Lobby::add_seat(Profile profile, RoomEntry& room) {
  const PlayerId id = profile.id;
  room.seats.insert(id);
  room.spectators += profile.spectator ? 1 : 0;
  by_resume_[profile.resume] = id;
  ++revision_;
  return seats_[id] = {.profile = std::move(profile), .room = &room};
}

void Lobby::charge(Seat& seat, const Origin& origin) {
  quotas_.move_seat(std::exchange(seat.origin, origin), origin);
  update_holder(*seat.room);
}

void Lobby::update_holder(RoomEntry& room) {
  if (room.seats.empty()) return;
  const Origin& oldest = seats_.at(*room.seats.begin()).origin;
  quotas_.move_room(std::exchange(room.holder, oldest), oldest);
}

void Lobby::await(const RoomFacts& facts, const std::vector<Profile>& people) {
  awaited_[facts.seed] = {facts.world->settings.name, facts.name};
  for (const Profile& profile : people) {
    seats_given_ = std::max(seats_given_, number(profile.id));
    awaited_resumes_[profile.resume] = facts.seed;
  }
}

void Lobby::reopen(const RoomFacts& facts, std::optional<SavedRoom> saved, Time now) {
  awaited_.erase(facts.seed);
  if (awaited_.empty()) awaited_resumes_.clear();
  if (!saved || stopped_) return;
  // Journals from different servers may have been put in one folder.
  std::set<PlayerId> ids;
  for (auto& [profile, entity] : saved->seats) {
    if (seats_.contains(profile.id) || !ids.insert(profile.id).second) {
      profile.id = PlayerId{++seats_given_};
    }
  }
  const auto shared = std::make_shared<const SavedRoom>(std::move(*saved));
  RoomEntry& room = open_room(facts, shared, now);
  for (const SavedSeat& each : shared->seats) {
    Seat& seat = add_seat(each.profile, room);
    seat.entered = true;
    seat.lapses = now + from_seconds(settings_->sessions.grace_seconds);
  }
  send_present_script(room);
}

// The secret stays the same, so a player whose answer is lost on the way can ask again.
std::variant<Grant, Refusal> Lobby::resume(const JoinRequest& request, Time now) {
  const std::string& secret = request.resume;
  if (stopped_) return Refusal{Cause::kDraining, "the server is stopping; resume once it is back"};
  const auto found = by_resume_.find(digest_of(secret));
  if (found == by_resume_.end()) {
    const auto room = awaited_resumes_.find(digest_of(secret));
    if (room != awaited_resumes_.end() && awaited_.contains(room->second))
      return still_recovering();
    return Refusal{Cause::kUnknownResume,
                   "that seat is gone: its player left, or sessions.grace_seconds ran out"};
  }
  Seat& seat = seats_.at(found->second);
  if (seat.connection) {
    disconnect_(*seat.connection,
                {v1::Disconnect::REASON_DISPLACED, "this player has resumed elsewhere"});
    dropped(seat.profile.id, now);
  }
  if (!seat.origin) charge(seat, request.origin);  // A journal holds no addresses.
  metrics_->resumes.add();
  return Grant{&seat, issue_ticket(seat, now), secret};
}

std::variant<RoomEntry*, Refusal> Lobby::choose_room(const JoinRequest& request, Time now) {
  Match match = find_match(request, worlds_, rooms_, awaited_);
  if (auto* refusal = std::get_if<Refusal>(&match)) return std::move(*refusal);
  if (const auto* room = std::get_if<RoomId>(&match)) return &rooms_.at(*room);
  if (rooms_.size() + awaited_.size() >= static_cast<std::size_t>(settings_->limits.rooms)) {
    return Refusal{Cause::kTooManyRooms, fmt::format("the server has reached limits.rooms ({})",
                                                     settings_->limits.rooms)};
  }
  if (auto refusal = quotas_.refuse_room(request.origin)) return std::move(*refusal);
  const NewRoom& wanted = std::get<NewRoom>(match);
  log_info("room {} opened in {}", wanted.name, wanted.world->settings.name);
  metrics_->rooms_opened.add();
  return &open_room({wanted.name, !request.room.empty(), seeds_.next(), wanted.world}, nullptr,
                    now);
}

RoomEntry& Lobby::open_room(const RoomFacts& facts, std::shared_ptr<const SavedRoom> saved,
                            Time now) {
  const RoomId id{++rooms_opened_};
  WorkerChannel* channel = idlest_channel();
  channel->send(OpenRoom{id, facts, std::move(saved), journal_});
  ++revision_;
  RoomEntry& room = rooms_[id] = {.id = id,
                                  .name = facts.name,
                                  .world = facts.world,
                                  .channel = channel,
                                  .named = facts.named,
                                  .empty_since = now,
                                  .seed = facts.seed};
  compare_with_present(room);
  return room;
}

WorkerChannel* Lobby::idlest_channel() const {
  std::map<const WorkerChannel*, std::size_t> load;
  for (const auto& [id, room] : rooms_) load[room.channel] += 1 + room.seats.size();
  return *std::ranges::min_element(channels_, {},
                                   [&](const WorkerChannel* channel) { return load[channel]; });
}

std::string Lobby::issue_ticket(Seat& seat, Time now) {
  std::string ticket = make_secret();
  if (seat.ticket) by_ticket_.erase(*seat.ticket);
  seat.ticket = digest_of(ticket);
  seat.ticket_ends = now + from_seconds(settings_->sessions.seat_seconds);
  seat.lapses = std::max(seat.lapses, seat.ticket_ends);
  by_ticket_[*seat.ticket] = seat.profile.id;
  return ticket;
}

const Seat* Lobby::find_ticket(std::string_view ticket, Time now) const {
  const auto found = by_ticket_.find(digest_of(ticket));
  if (found == by_ticket_.end()) return nullptr;
  const Seat& seat = seats_.at(found->second);
  return now < seat.ticket_ends ? &seat : nullptr;
}

void Lobby::connected(PlayerId player, ConnectionId connection) {
  Seat& seat = seats_.at(player);
  by_ticket_.erase(*std::exchange(seat.ticket, std::nullopt));
  seat.connection = connection;
  log_info("player {} ({}) {} room {}", number(player), seat.profile.name,
           seat.entered ? "is back in" : "entered", seat.room->name);
  seat.entered = true;
}

void Lobby::dropped(PlayerId player, Time now) {
  Seat& seat = seats_.at(player);
  seat.connection.reset();
  seat.lapses = now + from_seconds(settings_->sessions.grace_seconds);
  if (draining_) seat.holds_drain_until = now + kDrainPatienceWithDrop;
  metrics_->drops.add();
  log_info("player {} ({}) dropped", number(player), seat.profile.name);
}

void Lobby::left(PlayerId player, Time now) {
  metrics_->leaves.add();
  release(seats_.at(player), "left", now);
}

bool Lobby::kick(PlayerId player, const DisconnectNotice& notice, Time now) {
  const auto found = seats_.find(player);
  if (found == seats_.end()) return false;
  if (found->second.connection) disconnect_(*found->second.connection, notice);
  RoomEntry& room = *found->second.room;
  release(found->second, code_of(notice.reason), now);
  if (notice.reason == v1::Disconnect::REASON_NO_SPACE) room.crowded = true;
  return true;
}

void Lobby::release(Seat& seat, const std::string& reason, Time now) {
  const PlayerId id = seat.profile.id;
  RoomEntry& room = *seat.room;
  log_info("player {} ({}) left room {}", number(id), seat.profile.name, room.name);
  if (seat.entered && !stopped_) room.channel->send(RemovePlayer{room.id, id, reason});
  if (seat.entered && !seat.profile.spectator) room.crowded = false;
  forget(seat);
  if (room.seats.empty()) room.empty_since = now;
}

void Lobby::forget(Seat& seat) {
  const PlayerId id = seat.profile.id;
  RoomEntry& room = *seat.room;
  room.seats.erase(id);
  room.spectators -= seat.profile.spectator ? 1 : 0;
  update_holder(room);
  quotas_.move_seat(seat.origin, std::nullopt);
  by_resume_.erase(seat.profile.resume);
  if (seat.ticket) by_ticket_.erase(*seat.ticket);
  seats_.erase(id);
  ++revision_;
}

void Lobby::forget(RoomEntry& room) {
  quotas_.move_room(room.holder, std::nullopt);
  rooms_.erase(RoomId{room.id});
  ++revision_;
}

bool Lobby::close_room(RoomId id, const DisconnectNotice& notice, Time now) {
  const auto found = rooms_.find(id);
  if (found == rooms_.end() || stopped_) return false;
  RoomEntry& room = found->second;
  while (!room.seats.empty()) kick(*room.seats.begin(), notice, now);
  log_info("room {} closed: {}", room.name, notice.message);
  room.channel->send(CloseRoom{id, notice.message});
  forget(room);
  return true;
}

void Lobby::set_slowed(RoomId room, bool slowed) {
  if (slowed) metrics_->rooms_slowed.add();
  if (const auto found = rooms_.find(room); found != rooms_.end()) found->second.slowed = slowed;
}

void Lobby::set_behind(RoomId room, bool behind) {
  if (const auto found = rooms_.find(room); found != rooms_.end()) found->second.behind = behind;
  ++revision_;
}

void Lobby::close_all(Time now) {
  if (journal_ != nullptr) return save_rooms(now);
  while (!rooms_.empty()) {
    close_room(rooms_.begin()->first,
               {v1::Disconnect::REASON_SERVER_STOPPED, "the server has stopped"}, now);
  }
}

void Lobby::save_rooms(Time now) {
  if (std::exchange(stopped_, true)) return;
  draining_ = true;
  gives_up_on_disk_ = now + kPatienceWithDisk;
  by_ticket_.clear();
  for (const auto& [id, room] : rooms_) {
    log_info("saving room {} with {} seats", room.name, room.seats.size());
    room.channel->send(CloseRoom{id, "the server stopped", true});
  }
}

void Lobby::hear_of_saves(Time now) {
  const DisconnectNotice saved{
      v1::Disconnect::REASON_ROOM_SAVED,
      "the server has saved the room and is stopping; resume once it is back"};
  const DisconnectNotice unsaved{v1::Disconnect::REASON_SERVER_STOPPED,
                                 "the server has stopped, and could not save the room"};
  for (const SaveReport& report : journal_->saves.take_all()) {
    gives_up_on_disk_ = now + kPatienceWithDisk;
    const auto room =
        std::ranges::find(rooms_, report.seed, [](const auto& each) { return each.second.seed; });
    if (room != rooms_.end()) dismiss(room->second, report.saved ? saved : unsaved);
  }
  for (auto next = rooms_.begin(); next != rooms_.end();) {
    RoomEntry& room = (next++)->second;
    if (now < gives_up_on_disk_ + (room.slowed ? kMorePatienceIfSlowed : Duration{})) continue;
    log_error("room {} is not saved yet, and its players are told so", room.name);
    dismiss(room, {v1::Disconnect::REASON_SERVER_STOPPED,
                   "the server has stopped, and could not save the room in time"});
  }
}

void Lobby::dismiss(RoomEntry& room, const DisconnectNotice& notice) {
  while (!room.seats.empty()) {
    Seat& seat = seats_.at(*room.seats.begin());
    if (seat.connection) disconnect_(*seat.connection, notice);
    forget(seat);
  }
  forget(room);
}

void Lobby::expire(Time now) {
  if (stopped_) return hear_of_saves(now);
  for (auto next = seats_.begin(); next != seats_.end();) {
    Seat& seat = (next++)->second;
    if (seat.connection || now < seat.lapses) continue;
    metrics_->seats_lapsed.add();
    release(seat, "lapsed", now);
  }
  const Duration patience = from_seconds(settings_->sessions.empty_room_seconds);
  for (auto next = rooms_.begin(); next != rooms_.end();) {
    const RoomEntry& room = (next++)->second;
    if (room.seats.empty() && now - room.empty_since >= patience) {
      close_room(room.id, {v1::Disconnect::REASON_ROOM_CLOSED, "it was empty"}, now);
    }
  }
}

void Lobby::drain(Time deadline, Time now) {
  draining_ = true;
  for (auto next = seats_.begin(); next != seats_.end();) {
    Seat& seat = (next++)->second;
    if (!seat.entered) release(seat, "lapsed", now);
  }
  for (WorkerChannel* channel : channels_) channel->send(AnnounceDrain{deadline});
}

void Lobby::replace_worlds(HostedWorlds worlds) {
  worlds_ = std::move(worlds);
  for (auto& [id, room] : rooms_) {
    compare_with_present(room);
    send_present_script(room);
  }
  ++revision_;
  log_info("the worlds were reloaded");
}

const HostedWorld* Lobby::present_world(const RoomEntry& room) const {
  const auto world = std::ranges::find(worlds_, room.world->settings.name,
                                       [](const auto& each) { return each->settings.name; });
  return world == worlds_.end() ? nullptr : world->get();
}

void Lobby::compare_with_present(RoomEntry& room) const {
  const HostedWorld* world = present_world(room);
  room.outdated = world == nullptr || !same_world(*room.world, *world);
  room.listed = !room.named || (world != nullptr && world->settings.list_named_rooms);
}

void Lobby::send_present_script(const RoomEntry& room) {
  const HostedWorld* world = present_world(room);
  if (world != nullptr && !stopped_) room.channel->send(ReloadScript{room.id, world->script});
}

LobbyCounts Lobby::counts() const {
  LobbyCounts counts{.rooms = static_cast<int>(rooms_.size())};
  for (const auto& [id, room] : rooms_) counts.slowed_rooms += room.slowed ? 1 : 0;
  for (const auto& [id, seat] : seats_) {
    int& connected = seat.profile.spectator ? counts.spectators : counts.players;
    ++(seat.connection ? connected : counts.waiting);
  }
  return counts;
}

bool Lobby::in_play(Time now) const {
  return std::ranges::any_of(seats_, [&](const auto& entry) {
    const Seat& seat = entry.second;
    const bool expected = (seat.ticket && now < seat.ticket_ends) || now < seat.holds_drain_until;
    return !seat.profile.spectator && (seat.connection || expected);
  });
}

}  // namespace sidestep::server
