#include <algorithm>

#include "server/journal/recorder.hpp"
#include "server/rooms/room.hpp"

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
  expected_[profile.id] = profile.spectator;
  return std::nullopt;
}

SeatCounts Room::count_seats() const {
  SeatCounts counts;
  const auto count = [&](bool spectator) { ++(spectator ? counts.spectators : counts.players); };
  for (const auto& member : members_) count(member->profile.spectator);
  for (const auto& [player, spectator] : expected_) count(spectator);
  return counts;
}

// A call that only reads is not recorded, which keeps passwords and strangers out of the journal.
std::optional<std::string> Room::ask_script(const Profile& applicant) {
  const SeatCounts others = count_seats();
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
  if (is_closed()) {
    return give_session(departures_.add(members_.remove(members_.add(profile)), std::nullopt));
  }

  Member* known = members_.find(profile.id);
  Member& member = give_session(known != nullptr ? *known : members_.add(profile));
  known != nullptr ? set_connected(member, true) : admit(member);
  replicator_.greet(member, wire_id(world().find(member.entity)), capturer_.last_tick());
  settle();
  return member;
}

void Room::admit(Member& member) {
  if (replay_) return;
  Profile& profile = member.profile;
  if (!simulation_.reads_options_of(profile)) profile.options.clear();
  if (profile.spectator) {
    member.spectator = simulation_.spectate(profile);
  } else if (const auto joined = simulation_.join(profile);
             const auto* lack = std::get_if<NoSpace>(&joined)) {
    member.session->cut({DisconnectReason::REASON_NO_SPACE, lack->why});
  } else {
    member.entity = std::get<sim::EntityId>(joined);
    capturer_.name(member.entity, profile.name);
  }
  const std::string options = std::exchange(profile.options, {});
  if (recorder_) recorder_->joined({profile, member.entity, member.spectator}, options);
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
  std::vector<HeardMessage> heard;
  const MessageSource last_words = [&] { heard = messages_.hear_last_words(*member, now); };
  if (replay_) last_words();
  if (!replay_) simulation_.leave(person_in(*member), last_words);
  if (recorder_) recorder_->left(player, reason, heard);
  members_.remove(*member);
  settle();
}

// Each `on_leave` may kick another, or close the room.
void Room::dismiss_members() {
  const sim::Table& host_data = world().host_data();
  const auto reason_for = [&](const std::unique_ptr<Member>& member) {
    return script::kick_reason(host_data, person_in(*member));
  };
  while (members_.size() > 0) {
    const auto kicked =
        script::has_kicks(host_data) ? std::ranges::find_if(members_, reason_for) : members_.end();
    if (kicked != members_.end()) {
      dismiss(**kicked, *reason_for(*kicked));
    } else if (script::room_status(host_data).closed) {
      dismiss(**members_.begin(), std::nullopt);
    } else {
      return;
    }
  }
}

void Room::dismiss(Member& member, const std::optional<std::string>& kick_reason) {
  const DisconnectReason reason =
      kick_reason ? DisconnectReason::REASON_KICKED : DisconnectReason::REASON_ROOM_CLOSED;
  simulation_.leave(person_in(member));
  if (recorder_) {
    recorder_->left(member.profile.id, code_of(reason), {});
    recorder_->flush();
  }
  departures_.add(members_.remove(member), kick_reason);
  send_script_messages();
}

}  // namespace sidestep::server
