#include <algorithm>

#include "server/core/log.hpp"
#include "server/lobby/lobby.hpp"
#include "server/workers/worker_channel.hpp"

// How a player goes from one room to another. The second room is asked, and holds a seat. The first
// then lets them go, and commits that with an `Arrival`, which the second takes out of the store in
// the commit that has them in it. In between they are a `Traveller`, who is placed until it works.

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kFirstArrivalPause{100};
constexpr std::chrono::seconds kLongestArrivalPause{30};
constexpr std::chrono::seconds kPauseForSpace{1};
// For the client to ask for its new seat.
constexpr std::chrono::seconds kDrainPatienceWithMove{5};

JoinRequest request_of(const Arrival& arrival) {
  JoinRequest request{.world = arrival.world,
                      .room = arrival.room,
                      .profile = arrival.profile,
                      .is_private = arrival.is_private};
  request.profile.holds_save = false;
  request.profile.save = {};
  return request;
}

}  // namespace

void Lobby::transfer(const TransferAsked& transfer, Time now) {
  if (!seats().contains(transfer.player) || saving_) return;
  const Seat& seat = seats().at(transfer.player);
  const JoinRequest request{
      .world = transfer.world.empty() ? seat.room->world->settings.name : transfer.world,
      .room = transfer.room,
      .profile = {.name = seat.profile.name,
                  .user_id = seat.profile.user_id,
                  .data = transfer.data,
                  .transferred = true},
      .origin = seat.origin,
      .former_user_id = seat.former_user_id};
  const auto respond = [this, player = transfer.player](const JoinAnswer& answer, Time then) {
    answer_transfer(player, answer, then);
  };
  place({request, make_secret(), now + kPatienceWithJoins, respond, seat.room->id}, now);
}

void Lobby::answer_transfer(PlayerId player, const JoinAnswer& answer, Time /*now*/) {
  const auto* held = std::get_if<Grant>(&answer);
  if (!seats().contains(player)) {
    if (held != nullptr) free_held_seat(held->seat->profile.id);
    return;
  }
  const Seat& seat = seats().at(player);
  const RoomEntry& from = *seat.room;
  if (held == nullptr) {
    metrics_->transfers_refused.add();
    return from.channel->send(RefuseTransfer{from.id, player, std::get<Refusal>(answer)});
  }
  const RoomEntry& to = *held->seat->room;
  Arrival arrival{held->seat->profile, to.world->settings.name, to.named ? to.name : "",
                  to.status.is_private};
  arrival.profile.resume = seat.profile.resume;
  Traveller& traveller = leaving_[player] = {request_of(arrival), from.id, held->seat->profile.id};
  traveller.request.origin = seat.origin;
  traveller.request.former_user_id = seat.former_user_id;
  from.channel->send(MovePlayer{from.id, player, std::move(arrival)});
}

void Lobby::conclude_transfer(const TransferEnded& ending, Time now) {
  auto taken = leaving_.extract(ending.player);
  if (!taken) return;
  Traveller& traveller = taken.mapped();
  if (!ending.moved) return free_held_seat(traveller.held_seat);
  metrics_->transfers.add();
  if (seats().contains(ending.player)) {
    const std::string url = seats().at(ending.player).url;
    kick(ending.player, {DisconnectReason::REASON_MOVED, "you are going to another room", url},
         now);
  }
  const Digest resume = traveller.request.profile.resume;
  place_traveller(resume, travellers_[resume] = std::move(traveller), now);
}

void Lobby::expect(const Arrival& arrival) {
  travellers_[arrival.profile.resume] = {request_of(arrival)};
}

void Lobby::defer(const Arrival& arrival, Time now) {
  log_warning("a transfer to {} has yet to arrive: its room has no space", arrival.world);
  travellers_[arrival.profile.resume] = {
      .request = request_of(arrival), .next_try = now + kPauseForSpace, .is_stuck = true};
}

// They have joined afresh since they left their room, so the transfer waits until that seat is
// gone.
bool Lobby::is_elsewhere(const Traveller& traveller) const {
  const HostedWorld* world = world_named(worlds_, traveller.request.world);
  const Profile& profile = traveller.request.profile;
  return world != nullptr && has_one_seat(profile, *world) &&
         !directory_.seats_of(profile.user_id).empty();
}

bool Lobby::is_travelling(const std::string& user_id) const {
  const auto is_theirs = [&](const auto& each) {
    return each.second.request.profile.user_id == user_id && !each.second.is_stuck;
  };
  return !user_id.empty() &&
         (std::ranges::any_of(leaving_, is_theirs) || std::ranges::any_of(travellers_, is_theirs));
}

void Lobby::free_held_seat(PlayerId held) {
  if (!seats().contains(held)) return;
  Seat& seat = directory_.seats.at(held);
  seat.room->channel->send(RemovePlayer{seat.room->id, held, "refused"});
  directory_.remove(seat);
}

void Lobby::place_travellers(Time now) {
  for (auto next = travellers_.begin(); next != travellers_.end();) {
    auto& [resume, traveller] = *next++;
    if (traveller.next_try <= now) place_traveller(resume, traveller, now);
  }
}

void Lobby::place_traveller(const Digest& resume, Traveller& traveller, Time now) {
  const PlayerId held = std::exchange(traveller.held_seat, {});
  // A seat for which there was no space may not have gone yet.
  if (is_elsewhere(traveller) || stopping_ || directory_.find_resume(resume) != nullptr) {
    return free_held_seat(held);
  }

  const auto respond = [this, resume](const JoinAnswer& answer, Time then) {
    if (const auto* granted = std::get_if<Grant>(&answer)) {
      if (draining_) {
        directory_.seats.at(granted->seat->profile.id).holds_drain_until =
            then + kDrainPatienceWithMove;
      }
      travellers_.erase(resume);
      return;
    }
    Traveller& refused = travellers_.at(resume);
    const Cause cause = std::get<Refusal>(answer).cause;
    refused.is_stuck = cause != Cause::kStoreUnavailable && cause != Cause::kSaveInUse;
    refused.pause =
        std::clamp<Duration>(2 * refused.pause, kFirstArrivalPause, kLongestArrivalPause);
    refused.next_try = then + refused.pause;
    if (refused.pause < kLongestArrivalPause) return;
    log_warning("a transfer to {} has yet to arrive: {}", refused.request.world,
                std::get<Refusal>(answer).message);
  };
  traveller.next_try = Time::max();
  const Application application{.request = traveller.request,
                                .resume = make_secret(),
                                .deadline = now + kPatienceWithJoins,
                                .respond = respond,
                                .is_arrival = true};
  if (!seats().contains(held)) return place(application, now);
  seat_admitted(directory_.seats.at(held), application, now);
}

}  // namespace sidestep::server
