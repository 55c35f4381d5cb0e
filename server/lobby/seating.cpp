#include "server/lobby/lobby.hpp"
#include "server/store/saves.hpp"

// What follows once a room has admitted somebody: their save is claimed for it, and their other
// seat is taken over. Nothing is taken over for a join that the room or the store refuses.

namespace sidestep::server {

void Lobby::seat_admitted(Seat& seat, Application application, Time now) {
  if (application.comes_from != RoomId{}) {
    seat.stage = Seat::Stage::kHeld;
    seat.lapses = Time::max();
    return application.respond(Grant{&seat}, now);
  }
  const Profile& profile = seat.profile;
  seat.stage = Seat::Stage::kApplying;
  seat.lapses = application.deadline;
  application.is_admitted = true;
  applications_[profile.id] = std::move(application);
  const bool needs_save = keeping_.store != nullptr && seat.room->world->settings.has_saves() &&
                          !profile.spectator && !profile.user_id.empty();
  needs_save ? claim_save(seat, now) : give_seat(profile.id, now);
}

void Lobby::claim_save(const Seat& seat, Time now) {
  // What a guest is carrying must reach their save before their account takes it.
  if (Application& application = applications_.at(seat.profile.id);
      !application.is_arrival && is_travelling(seat.former_user_id)) {
    application.waits_for_claim = true;
    return take_over(seat.former_user_id, now);
  }
  const std::uint64_t seed = seat.room->seed;
  const SaveClaim claim{seat.profile.user_id, seat.former_user_id, uid_of_room(seed)};
  keeping_.store->ask<sim::Table>(
      [claim, most_bytes = settings_->limits.script.save_bytes](Database& database) {
        return server::claim_save(database, claim, most_bytes);
      },
      [this, claim, seed, player = seat.profile.id](StoreOutcome<sim::Table>& outcome, Time then) {
        if (applications_.contains(player)) return conclude_claim(player, outcome, then);
        if (std::holds_alternative<sim::Table>(outcome)) release_save(claim.user_id, seed);
      });
}

void Lobby::conclude_claim(PlayerId player, StoreOutcome<sim::Table>& outcome, Time now) {
  Seat& seat = directory_.seats.at(player);
  const auto* refusal = std::get_if<Refusal>(&outcome);
  if (refusal == nullptr) {
    seat.profile.holds_save = true;
    seat.profile.save = std::get<sim::Table>(std::move(outcome));
    return give_seat(player, now);
  }
  if (refusal->cause != Cause::kSaveInUse) return refuse(player, *refusal, now);
  // The claim is free once the room that has it has committed their leaving.
  Application& application = applications_.at(player);
  application.waits_for_claim = true;
  if (application.is_arrival) return;
  take_over(seat.profile.user_id, now);
  take_over(seat.former_user_id, now);
}

void Lobby::claim_again(Time now) {
  for (auto& [player, application] : applications_) {
    if (std::exchange(application.waits_for_claim, false)) claim_save(seats().at(player), now);
  }
}

void Lobby::release_save(const std::string& user_id, std::uint64_t seed) const {
  keeping_.store->post({[user_id, uid = uid_of_room(seed)](Database& database) {
    server::release_save(database, user_id, uid);
  }});
}

void Lobby::take_over(const std::string& user_id, Time now) {
  for (const PlayerId player : directory_.seats_of(user_id)) {
    kick(player, {DisconnectReason::REASON_DISPLACED, "this player has joined elsewhere"}, now);
  }
}

void Lobby::give_seat(PlayerId player, Time now) {
  Seat& seat = directory_.seats.at(player);
  const Profile& profile = seat.profile;
  const bool is_arrival = applications_.at(player).is_arrival;
  if (has_one_seat(profile, *seat.room->world)) {
    // They have joined afresh since they left their room, so the transfer waits its turn.
    if (is_arrival && !directory_.seats_of(profile.user_id).empty()) {
      if (profile.holds_save) release_save(profile.user_id, seat.room->seed);
      return refuse(player, {Cause::kSaveInUse, "they have another seat"}, now);
    }
    take_over(profile.user_id, now);
  }
  const Application application = std::move(applications_.extract(player).mapped());
  seat.stage = Seat::Stage::kGranted;
  if (is_arrival) {
    directory_.set_resume(seat, application.request.profile.resume);
    const config::SessionSettings& sessions = settings_->sessions;
    seat.lapses = now + from_seconds(std::max(sessions.seat_seconds, sessions.grace_seconds));
    return application.respond(Grant{&seat}, now);
  }
  metrics_->joins.add();
  seat.lapses = now;
  application.respond(grant(seat, application.resume, now), now);
}

}  // namespace sidestep::server
