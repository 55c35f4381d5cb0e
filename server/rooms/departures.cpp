#include "server/rooms/departures.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::seconds kLongestDeparture{1};

bool has_messages_waiting(const Member& member) {
  const std::optional<Session>& session = member.session;
  return session && !session->is_cut() && session->outbox().waiting_bytes() > 0;
}

}  // namespace

Member& Departures::add(std::unique_ptr<Member> member, std::optional<std::string> kick_reason) {
  Departure& departure = departures_[member->profile.id];
  departure = {std::move(member), std::move(kick_reason), std::nullopt};
  return *departure.member;
}

Member* Departures::find(PlayerId player) const {
  const auto found = departures_.find(player);
  return found == departures_.end() ? nullptr : found->second.member.get();
}

// A report comes a tick after the last of the messages was sent, so that it cannot overtake them.
void Departures::publish(Time now) {
  bool all_told = true;
  for (auto& [player, departure] : departures_) {
    if (!departure.deadline) departure.deadline = now + kLongestDeparture;
    if (now < *departure.deadline && has_messages_waiting(*departure.member)) {
      departure.member->session->send_messages(now);
      all_told = false;
    } else if (departure.kick_reason) {
      room_->reports.post(PlayerKicked{player, *std::exchange(departure.kick_reason, {})});
    }
  }
  if (all_told && close_reason_ && !std::exchange(reported_closed_, true)) {
    room_->reports.post(RoomClosed{room_->id, *close_reason_});
  }
}

}  // namespace sidestep::server
