#include "server/rooms/departures.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::seconds kLongestDeparture{1};

bool has_messages_waiting(const Member& member) {
  const std::optional<Session>& session = member.session;
  return session && !session->is_cut() && session->outbox().waiting_bytes() > 0;
}

}  // namespace

Member& Departures::add(std::unique_ptr<Member> member, std::optional<Report> report) {
  Departure& departure = departures_[member->profile.id];
  departure = {std::move(member), std::move(report), std::nullopt};
  return *departure.member;
}

void Departures::remove(PlayerId player) {
  if (const auto taken = departures_.extract(player)) report_move(taken.mapped());
}

void Departures::report_moves() {
  for (auto& [player, departure] : departures_) report_move(departure);
}

void Departures::report_move(Departure& departure) {
  if (!departure.report || !std::holds_alternative<TransferEnded>(*departure.report)) return;
  has_moved_anyone_ = true;
  let_out_(*std::exchange(departure.report, std::nullopt));
}

Member* Departures::find(PlayerId player) const {
  const auto found = departures_.find(player);
  return found == departures_.end() ? nullptr : found->second.member.get();
}

// A report comes a tick after the last of the messages was sent, so that it cannot overtake them.
void Departures::publish(const LinkOutputs& outputs, Time now) {
  bool all_told = true;
  for (auto& [player, departure] : departures_) {
    if (!departure.deadline) departure.deadline = now + kLongestDeparture;
    if (now < *departure.deadline && has_messages_waiting(*departure.member)) {
      departure.member->session->send_messages(outputs, now);
      all_told = false;
      continue;
    }
    report_move(departure);
    if (departure.report) room_->reports.post(*std::exchange(departure.report, std::nullopt));
  }
  if (!all_told || !close_reason_ || std::exchange(reported_closed_, true)) return;
  // It must not overtake a move.
  const RoomClosed closed{room_->id, *close_reason_};
  has_moved_anyone_ ? let_out_(closed) : room_->reports.post(closed);
}

}  // namespace sidestep::server
