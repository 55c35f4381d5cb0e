#include <algorithm>

#include "server/core/log.hpp"
#include "server/lobby/lobby.hpp"
#include "server/workers/worker_channel.hpp"

// How the lobby answers a join: at once, or when the room's script and the store have.

namespace sidestep::server {
namespace {

// Between tries to place a transfer, while its client waits.
constexpr std::chrono::seconds kLongestPauseWithResume{1};

Refusal server_draining() {
  return {Cause::kDraining, "the server is stopping and takes no new players"};
}

bool has_may_join(const HostedWorld* world) {
  return world != nullptr && world->script && world->script->has_may_join;
}

}  // namespace

JoinOutcome Lobby::join(const JoinRequest& request, Time now) {
  if (request.resume.empty() && !draining_) {
    if (directory_.seats.size() >= static_cast<std::size_t>(settings_->limits.players)) {
      return Refusal{
          Cause::kTooManyPlayers,
          fmt::format("the server has reached limits.players ({})", settings_->limits.players)};
    }
    if (directory_.seat_quota.is_used_up(request.origin)) {
      return Refusal{
          Cause::kTooManySeatsForAddress,
          fmt::format("your network has as many players here as it may ({}); try again later",
                      directory_.seat_quota.most())};
    }
  }
  const auto at_once = std::make_shared<std::optional<JoinAnswer>>();
  PendingJoin pending{std::make_shared<OnJoinAnswer>(
      [at_once](const JoinAnswer& answer, Time) { *at_once = answer; })};
  Application application{
      request, request.resume.empty() ? make_secret() : request.resume, now + kPatienceWithJoins,
      [pending](const JoinAnswer& answer, Time then) { (*pending.respond)(answer, then); }};
  if (std::ranges::any_of(worlds_, [](const auto& world) { return world->recording != nullptr; })) {
    application.request.profile.spectator = true;
  }
  place(application, now);
  if (!*at_once) return pending;
  return std::visit([](const auto& answer) { return JoinOutcome{answer}; }, **at_once);
}

// The secret stays the same, so a player whose answer is lost on the way can ask again.
void Lobby::resume(const Application& application, Time now) {
  const auto refuse_as = [&](const Refusal& refusal) { application.respond(refusal, now); };
  if (saving_)
    return refuse_as({Cause::kDraining, "the server is stopping; resume once it is back"});
  const Digest digest = digest_of(application.resume);
  Seat* found = directory_.find_resume(digest);
  if (found == nullptr) {
    if (const auto traveller = travellers_.find(digest);
        traveller != travellers_.end() && !is_elsewhere(traveller->second)) {
      Time& next_try = traveller->second.next_try;
      if (next_try != Time::max()) next_try = std::min(next_try, now + kLongestPauseWithResume);
      return waiting_.push_back(application);
    }
    const auto room = awaited_resumes_.find(digest);
    if (room != awaited_resumes_.end() && awaited_.contains(room->second)) {
      return refuse_as(still_recovering());
    }
    return refuse_as({Cause::kUnknownResume,
                      "that seat is gone: its player left, or sessions.grace_seconds ran out"});
  }
  Seat& seat = *found;
  if (seat.connection) {
    disconnect_(*seat.connection,
                {DisconnectReason::REASON_DISPLACED, "this player has resumed elsewhere"});
    dropped(seat.profile.id, now);
  }
  if (!seat.origin) directory_.charge(seat, application.request.origin);  // None is ever stored.
  seat.url = application.request.url;
  metrics_->resumes.add();
  application.respond(grant(seat, application.resume, now), now);
}

void Lobby::place(const Application& application, Time now, bool may_sleep) {
  const JoinRequest& request = application.request;
  if (!request.resume.empty()) return resume(application, now);
  if (application.is_arrival ? stopping_ : draining_) {
    return application.respond(server_draining(), now);
  }
  Match match = find_match(request, standing_of(application), worlds_, directory_.rooms, awaited_);
  if (may_sleep && may_be_asleep(request, match)) return wake(application);
  const bool opens = std::holds_alternative<RoomFacts>(match);
  if (opens) match = open_new_room(std::get<RoomFacts>(match), application, now);
  if (const auto* refusal = std::get_if<Refusal>(&match)) return application.respond(*refusal, now);

  RoomEntry& room = directory_.rooms.at(std::get<RoomId>(match));
  const PlayerId id{++seats_given_};
  Profile profile = request.profile;
  profile.id = id;
  profile.resume = digest_of(application.resume);
  if (profile.name.empty()) profile.name = fmt::format("Player {}", number(id));
  Seat& seat = directory_.add(std::move(profile), room);
  directory_.charge(seat, request.origin);
  seat.former_user_id = request.former_user_id;
  seat.url = request.url;
  seat.lapses = application.deadline;
  if (opens && room.world->opens_provisionally && !application.is_arrival) room.opener = id;
  if (application.is_arrival ? !room.opener : !must_ask(room)) {
    return seat_admitted(seat, application, now);
  }
  applications_[id] = application;
  if (opens || !room.opener) room.channel->send(AskToJoin{room.id, seat.profile});
}

Standing Lobby::standing_of(const Application& application) const {
  Standing standing{.comes_from = application.comes_from, .is_admitted = application.is_arrival};
  const Profile& profile = application.request.profile;
  if (profile.spectator) return standing;
  for (const PlayerId player : directory_.seats_of(profile.user_id)) {
    standing.takes_over_in = seats().at(player).room->id;
  }
  return standing;
}

std::optional<Refusal> Lobby::find_lack_of_rooms(const Application& application) const {
  if (application.is_arrival) return std::nullopt;
  if (directory_.rooms.size() + awaited_.size() >=
      static_cast<std::size_t>(settings_->limits.rooms)) {
    return Refusal{Cause::kTooManyRooms, fmt::format("the server has reached limits.rooms ({})",
                                                     settings_->limits.rooms)};
  }
  // Each holds its last commit in memory.
  if (keeping_.store != nullptr && std::ssize(closing_) > settings_->limits.rooms) {
    return Refusal{Cause::kStoreUnavailable, "too many closed rooms wait for the store"};
  }
  if (!directory_.room_quota.is_used_up(application.request.origin)) return std::nullopt;
  return Refusal{Cause::kTooManyRoomsForAddress,
                 fmt::format("your network has as many rooms open here as it may ({}); join one "
                             "that is open, or try again later",
                             directory_.room_quota.most())};
}

Match Lobby::open_new_room(RoomFacts facts, const Application& application, Time now) {
  const JoinRequest& request = application.request;
  if (!application.is_arrival) {
    if (retired_codes_.contains(as_room_code(request.room))) return unknown_room();
    if (const std::optional<Refusal> lack = find_lack_of_rooms(application)) return *lack;
    if (const int most = settings_->limits.sleeping_rooms;
        is_persistent(facts) && sleeping_rooms_ >= most) {
      return Refusal{Cause::kTooManyRooms,
                     fmt::format("the server has reached limits.sleeping_rooms ({})", most)};
    }
  }
  facts.seed = seeds_.next();
  RoomEntry& room = add_room(facts, now);
  room.status = {.is_private = request.is_private,
                 .listed_at_first = room.listed_by_default,
                 .metadata = request.match};
  room.has_may_join = has_may_join(facts.world.get());
  const Opening opening{room.status, request.profile.options,
                        facts.world->opens_provisionally && !application.is_arrival};
  if (!opening.provisional) announce_opening(room);
  room.channel->send(OpenRoom{room.id, facts, opening, keeping_});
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

void Lobby::conclude_join(const JoinAnswered& answer, Time now) {
  if (!applications_.contains(answer.player)) return;
  if (answer.refusal) {
    const Refusal& refusal = *answer.refusal;
    if (refusal.cause == Cause::kRefused) return refuse(answer.player, refusal, now);
    // The room has just locked or closed, and said so before it answered.
    return place(withdraw(answer.player), now);
  }
  Seat& seat = directory_.seats.at(answer.player);
  Application application = std::move(applications_.extract(answer.player).mapped());
  if (seat.room->opener) confirm(*seat.room, now);
  seat_admitted(seat, std::move(application), now);
}

// Those who waited were matched with it before its script had run.
void Lobby::confirm(RoomEntry& room, Time now) {
  room.opener.reset();
  ++directory_.revision;
  announce_opening(room);
  room.channel->send(ConfirmRoom{room.id});
  for (const Application& application : withdraw_all(room)) place(application, now);
}

Lobby::Application Lobby::withdraw(PlayerId player) {
  Seat& seat = directory_.seats.at(player);
  seat.room->channel->send(RemovePlayer{seat.room->id, player, "refused"});
  directory_.remove(seat);
  Application application = std::move(applications_.extract(player).mapped());
  application.is_admitted = application.waits_for_claim = false;
  return application;
}

void Lobby::refuse(PlayerId player, const Refusal& refusal, Time now) {
  const RoomEntry& room = *directory_.seats.at(player).room;
  withdraw(player).respond(refusal, now);
  if (room.opener == player) close_room(room.id, {}, now);
}

void Lobby::place_waiting(Time now) {
  for (const Application& application : std::exchange(waiting_, {})) place(application, now);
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
  const Refusal store_is_late{Cause::kStoreUnavailable,
                              "the store did not answer in time; try again"};
  const auto is_overdue = [&](const auto& each) { return each.second.deadline <= now; };
  auto next = std::ranges::find_if(applications_, is_overdue);
  while (next != applications_.end()) {
    const PlayerId player = next->first;
    refuse(player,
           next->second.is_admitted
               ? store_is_late
               : Refusal{Cause::kRoomUnavailable, "the room did not answer in time; try again"},
           now);
    next = std::find_if(applications_.upper_bound(player), applications_.end(), is_overdue);
  }
  for (const Application& application : std::exchange(waiting_, {})) {
    if (now < application.deadline) {
      waiting_.push_back(application);
    } else {
      application.respond(application.request.resume.empty() ? store_is_late : still_recovering(),
                          now);
    }
  }
}

// Those who have left one room may still enter the next, until the rooms close.
void Lobby::stop_admitting(Time now) {
  draining_ = true;
  const auto is_stopped = [&](const auto& each) { return stopping_ || !each.second.is_arrival; };
  for (auto next = std::ranges::find_if(applications_, is_stopped); next != applications_.end();
       next = std::ranges::find_if(applications_, is_stopped)) {
    refuse(next->first, server_draining(), now);
  }
  place_waiting(now);
}

}  // namespace sidestep::server
