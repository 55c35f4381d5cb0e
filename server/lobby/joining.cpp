#include <algorithm>

#include "server/core/log.hpp"
#include "server/lobby/lobby.hpp"
#include "server/workers/worker_channel.hpp"

// How the lobby answers a join: at once, or when the room's script has.

namespace sidestep::server {
namespace {

// In all, however often a join is placed. Our clients give up after 10 seconds.
constexpr std::chrono::seconds kPatienceWithRooms{5};

Refusal server_draining() {
  return {Cause::kDraining, "the server is stopping and takes no new players"};
}

bool has_may_join(const HostedWorld* world) {
  return world != nullptr && world->script && world->script->has_may_join;
}

}  // namespace

JoinOutcome Lobby::join(const JoinRequest& request, Time now) {
  if (!request.resume.empty()) return resume(request, now);
  if (draining_) return server_draining();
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
  Application application{request, make_secret(), now + kPatienceWithRooms};
  if (std::ranges::any_of(worlds_, [](const auto& world) { return world->recording != nullptr; })) {
    application.request.profile.spectator = true;
  }
  return place(application, now);
}

// The secret stays the same, so a player whose answer is lost on the way can ask again.
JoinOutcome Lobby::resume(const JoinRequest& request, Time now) {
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

JoinOutcome Lobby::place(const Application& application, Time now) {
  if (draining_) return server_draining();
  const JoinRequest& request = application.request;
  Match match = find_match(request, worlds_, directory_.rooms, awaited_);
  const bool opens = std::holds_alternative<RoomFacts>(match);
  if (opens) match = open_new_room(std::get<RoomFacts>(match), request, now);
  if (const auto* refusal = std::get_if<Refusal>(&match)) return *refusal;

  RoomEntry& room = directory_.rooms.at(std::get<RoomId>(match));
  const PlayerId id{++seats_given_};
  Profile profile = request.profile;
  profile.id = id;
  profile.resume = digest_of(application.resume);
  if (profile.name.empty()) profile.name = fmt::format("Player {}", number(id));
  Seat& seat = directory_.add(std::move(profile), room);
  directory_.charge(seat, request.origin);
  if (opens && room.world->opens_provisionally) room.opener = id;
  if (!must_ask(room)) {
    metrics_->joins.add();
    return grant(seat, application.resume, now);
  }
  seat.lapses = application.deadline;
  applications_[id] = application;
  if (opens || !room.opener) room.channel->send(AskToJoin{room.id, seat.profile});
  return PendingJoin{id};
}

Match Lobby::open_new_room(RoomFacts facts, const JoinRequest& request, Time now) {
  if (retired_codes_.contains(as_room_code(request.room))) return unknown_room();
  if (directory_.rooms.size() + awaited_.size() >=
      static_cast<std::size_t>(settings_->limits.rooms)) {
    return Refusal{Cause::kTooManyRooms, fmt::format("the server has reached limits.rooms ({})",
                                                     settings_->limits.rooms)};
  }
  if (directory_.room_quota.is_used_up(request.origin)) {
    return Refusal{Cause::kTooManyRoomsForAddress,
                   fmt::format("your network has as many rooms open here as it may ({}); join one "
                               "that is open, or try again later",
                               directory_.room_quota.most())};
  }
  facts.seed = seeds_.next();
  RoomEntry& room = add_room(facts, now);
  room.status = {.is_private = request.is_private,
                 .listed_at_first = room.listed_by_default,
                 .metadata = request.match};
  room.has_may_join = has_may_join(facts.world.get());
  const Opening opening{room.status, request.profile.options, facts.world->opens_provisionally};
  if (!opening.provisional) announce_opening(room);
  room.channel->send(OpenRoom{room.id, facts, opening, journal_});
  return room.id;
}

void Lobby::announce_opening(const RoomEntry& room) {
  log_info("room {} opened in {}", room.name, room.world->settings.name);
  metrics_->rooms_opened.add();
}

// A room may be about to take its world's new script, or have kept an old one.
bool Lobby::must_ask(const RoomEntry& room) const {
  const HostedWorld* world = world_named(worlds_, room.world->settings.name);
  return room.opener || room.has_may_join || has_may_join(world);
}

Grant Lobby::grant(Seat& seat, const std::string& resume, Time now) {
  const Time ticket_ends = now + from_seconds(settings_->sessions.seat_seconds);
  return {&seat, directory_.issue_ticket(seat, ticket_ends), resume};
}

void Lobby::when_answered(PendingJoin pending, OnJoinAnswer respond) {
  applications_.at(pending.player).respond = std::move(respond);
}

void Lobby::conclude_join(const JoinAnswered& answer, Time now) {
  if (!applications_.contains(answer.player)) return;
  if (answer.refusal) {
    const Refusal& refusal = *answer.refusal;
    if (refusal.cause == Cause::kRefused) return refuse(answer.player, refusal, now);
    // The room has just locked or closed, and said so before it answered.
    return place_again(withdraw(answer.player), now);
  }
  Seat& seat = directory_.seats.at(answer.player);
  const Application application = std::move(applications_.extract(answer.player).mapped());
  if (seat.room->opener) confirm(*seat.room, now);
  metrics_->joins.add();
  seat.lapses = now;
  application.respond(grant(seat, application.resume, now), now);
}

// Those who waited were matched with it before its script had run.
void Lobby::confirm(RoomEntry& room, Time now) {
  room.opener.reset();
  ++directory_.revision;
  announce_opening(room);
  room.channel->send(ConfirmRoom{room.id});
  for (const Application& application : withdraw_all(room)) place_again(application, now);
}

Lobby::Application Lobby::withdraw(PlayerId player) {
  Seat& seat = directory_.seats.at(player);
  seat.room->channel->send(RemovePlayer{seat.room->id, player, "refused"});
  directory_.remove(seat);
  return std::move(applications_.extract(player).mapped());
}

void Lobby::refuse(PlayerId player, const Refusal& refusal, Time now) {
  const RoomEntry& room = *directory_.seats.at(player).room;
  withdraw(player).respond(refusal, now);
  if (room.opener == player) close_room(room.id, {}, now);
}

void Lobby::place_again(const Application& application, Time now) {
  const JoinOutcome outcome = place(application, now);
  if (const auto* granted = std::get_if<Grant>(&outcome)) application.respond(*granted, now);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) application.respond(*refusal, now);
}

std::vector<Lobby::Application> Lobby::withdraw_all(const RoomEntry& room) {
  std::vector<Application> waiting;
  for (const PlayerId player : std::set{room.seats}) {
    if (applications_.contains(player)) waiting.push_back(withdraw(player));
  }
  return waiting;
}

// Refusing an opener moves those who waited on its room to new seats, which have higher ids.
void Lobby::refuse_overdue(Time now) {
  const auto is_overdue = [&](const auto& each) { return each.second.deadline <= now; };
  auto next = std::ranges::find_if(applications_, is_overdue);
  while (next != applications_.end()) {
    const PlayerId player = next->first;
    refuse(player, {Cause::kRoomUnavailable, "the room did not answer in time; try again"}, now);
    next = std::find_if(applications_.upper_bound(player), applications_.end(), is_overdue);
  }
}

void Lobby::stop_admitting(Time now) {
  draining_ = true;
  while (!applications_.empty()) refuse(applications_.begin()->first, server_draining(), now);
}

}  // namespace sidestep::server
