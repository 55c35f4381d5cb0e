#include <algorithm>

#include "server/core/log.hpp"
#include "server/journal/recorder.hpp"
#include "server/journal/room_codec.hpp"
#include "server/rooms/room.hpp"
#include "server/scripts/json.hpp"

// How people come into a room and leave it.

namespace sidestep::server {

std::optional<Refusal> Room::ask_to_join(const Profile& profile) {
  if (is_closed()) {
    return provisional_ ? Refusal{Cause::kRefused, *listing_.status.closed}
                        : Refusal{Cause::kUnknownRoom, "the room has closed"};
  }
  // An `on_start` that locks the room means it for its opener alone.
  if (listing_.status.locked && !profile.spectator && !provisional_) return room_locked();

  std::optional<std::string> why = ask_script(profile);
  settle();
  if (why) return Refusal{Cause::kRefused, std::move(*why)};
  expected_[profile.id] = {.spectator = profile.spectator, .user_id = profile.user_id};
  return std::nullopt;
}

// A seat that the applicant would take over is not another's.
SeatCounts Room::count_seats(const Profile& applicant) const {
  const bool takes_over = context_.world->settings.one_seat_per_user && !applicant.spectator &&
                          !applicant.user_id.empty();
  SeatCounts counts;
  const auto count = [&](const Profile& other) {
    if (other.spectator) {
      ++counts.spectators;
    } else if (!takes_over || other.user_id != applicant.user_id) {
      ++counts.players;
    }
  };
  for (const auto& member : members_) count(member->profile);
  for (const auto& [player, profile] : expected_) count(profile);
  return counts;
}

// A call that only reads is not recorded, which keeps passwords and strangers out of the journal.
std::optional<std::string> Room::ask_script(const Profile& applicant) {
  const SeatCounts others = count_seats(applicant);
  if (!recorder_ || !simulation_.has_may_join()) return simulation_.may_join(applicant, others);
  const sim::WorldState before = world().save();
  std::optional<std::string> why = simulation_.may_join(applicant, others);
  if (output_.has_messages() || world().save() != before) recorder_->asked(applicant, others);
  return why;
}

Member& Room::connect(const Profile& profile, ConnectionId connection,
                      std::unique_ptr<ClientLink> link) {
  expected_.erase(profile.id);
  drop(profile.id);
  const auto give_session = [&](Member& member) -> Member& {
    member.session.emplace(connection, std::move(link), context_.world->data.tick_rate, context_);
    member.presses = {};
    return member;
  };
  // The lobby has yet to hear that these have no place here.
  if (Member* departing = departures_.find(profile.id)) return give_session(*departing);
  Member* known = members_.find(profile.id);
  if (is_closed() && known == nullptr && !profile.transferred) {
    return give_session(departures_.add(members_.remove(members_.add(profile)), std::nullopt));
  }

  Member& member = give_session(known != nullptr ? *known : members_.add(profile));
  known != nullptr ? set_connected(member, true) : admit(member);
  replicator_.greet(member, wire_id(world().find(member.entity)), capturer_.last_tick());
  settle();
  return member;
}

void Room::admit_absent(const Profile& profile) {
  admit(members_.add(profile));
  settle();
}

void Room::admit(Member& member) {
  if (replay_) return;
  Profile& profile = member.profile;
  if (!simulation_.reads_options_of(profile)) profile.options.clear();
  if (profile.spectator) {
    member.spectator = simulation_.spectate(profile);
  } else if (const auto joined = simulation_.join(profile);
             const auto* lack = std::get_if<NoSpace>(&joined)) {
    if (member.session) member.session->cut({DisconnectReason::REASON_NO_SPACE, lack->why});
    if (profile.transferred) {
      let_out(ArrivalFailed{{profile, context_.world->settings.name, context_.named ? name() : "",
                             listing_.status.is_private}});
    }
  } else {
    member.entity = std::get<sim::EntityId>(joined);
    capturer_.name(member.entity, profile.name);
  }
  if (recorder_) {
    recorder_->joined({profile, member.entity, member.spectator});
    Committer& committer = recorder_->committer();
    if (profile.transferred && member.entity) committer.take_in(profile);
    if (profile.holds_save && !member.entity) committer.close_save(profile.user_id, profile.save);
  }
  profile.options.clear();
  profile.save = {};
}

void Room::drop(PlayerId player) {
  Member* member = members_.find(player);
  if (member == nullptr) return;
  member->session.reset();
  set_connected(*member, false);
  settle();
}

void Room::set_connected(Member& member, bool connected) {
  if (!simulation_.set_connected(person_in(member), connected)) return;
  if (recorder_) recorder_->set_connected(member.profile.id, connected);
}

void Room::remove(PlayerId player, const std::string& reason, Time now) {
  expected_.erase(player);
  departures_.remove(player);
  Member* member = members_.find(player);
  if (member == nullptr) return;
  take_leave(*member, reason, now);
  members_.remove(*member);
  settle();
}

/// Their last words are heard only if there is a time for those.
void Room::take_leave(Member& member, const std::string& reason, std::optional<Time> last_words) {
  std::vector<HeardMessage> heard;
  const MessageSource hear = [&] {
    if (last_words) heard = messages_.hear_last_words(member, *last_words);
  };
  if (replay_) return hear();
  const sim::Table save = simulation_.leave(person_in(member), hear, reason == kMovedReason);
  if (!recorder_) return;
  const Profile& profile = member.profile;
  recorder_->left(profile.id, reason, heard);
  if (profile.holds_save && member.entity) recorder_->committer().close_save(profile.user_id, save);
}

// Each `on_leave` may kick another, or close the room.
void Room::dismiss_members() {
  const sim::Table& host_data = world().host_data();
  const auto reason_for = [&](const std::unique_ptr<Member>& member) {
    return script::kick_reason(host_data, person_in(*member));
  };
  const auto is_transferring = [&](const std::unique_ptr<Member>& member) {
    return script::transfer_of(host_data, member->entity).has_value();
  };
  while (members_.size() > 0) {
    const auto kicked =
        script::has_kicks(host_data) ? std::ranges::find_if(members_, reason_for) : members_.end();
    if (kicked != members_.end()) {
      dismiss(**kicked, *reason_for(*kicked));
      continue;
    }
    if (!script::room_status(host_data).closed) return;
    const auto staying = std::ranges::find_if_not(members_, is_transferring);
    if (staying == members_.end()) return;
    dismiss(**staying, std::nullopt);
  }
}

void Room::dismiss(Member& member, const std::optional<std::string>& kick_reason) {
  const DisconnectReason reason =
      kick_reason ? DisconnectReason::REASON_KICKED : DisconnectReason::REASON_ROOM_CLOSED;
  take_leave(member, code_of(reason), std::nullopt);
  if (recorder_) recorder_->hurry();
  std::optional<Report> report;
  if (kick_reason) report = PlayerKicked{member.profile.id, *kick_reason};
  departures_.add(members_.remove(member), std::move(report));
  send_script_messages();
}

// The other room's `may_join` is about to hear of them, and of their data.
void Room::ask_for_transfers() {
  if (!script::has_transfers(world().host_data())) return;
  for (const auto& member : members_) {
    if (member->is_transfer_asked) continue;
    const auto transfer = script::transfer_of(world().host_data(), member->entity);
    if (!transfer) continue;
    member->is_transfer_asked = true;
    if (recorder_) recorder_->committer().need_checkpoint();
    let_out(TransferAsked{member->profile.id, transfer->world, transfer->room,
                          transfer->data.is_nil() ? "" : to_exact_json(transfer->data)});
  }
}

void Room::move_out(PlayerId player, const Arrival& arrival, Time now) {
  Member* member = members_.find(player);
  if (member == nullptr) return context_.reports.post(TransferEnded{player, false});
  take_leave(*member, kMovedReason, now);
  if (recorder_) recorder_->committer().send_off(arrival);
  send_script_messages();
  departures_.add(members_.remove(*member), TransferEnded{player, true});
  settle();
}

void Room::refuse_transfer(PlayerId player, const script::TransferRefusal& refusal) {
  Member* member = members_.find(player);
  if (member == nullptr || !simulation_.refuse_transfer(member->entity, refusal)) return;
  member->is_transfer_asked = false;
  if (recorder_) recorder_->transfer_refused(player, refusal);
  send_script_messages();
  // Or else a script that always tries again would keep its room from closing.
  if (is_closed()) dismiss(*member, std::nullopt);
  settle();
}

}  // namespace sidestep::server
