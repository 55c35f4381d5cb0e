#include <fmt/core.h>

#include <algorithm>

#include "server/log/log.hpp"
#include "server/rooms/room.hpp"
#include "server/sessions/client_message.hpp"

namespace sidestep::server {

/// One step's messages.
struct Room::Hearing {
  const DeliverMessage& deliver;
  Time now;
  std::size_t backlog_bytes = 0;  ///< The longest, with what this step has added.
  std::vector<PlayerMessage> heard;
};

void Room::receive(Member& member, std::string_view packet, Time arrived) {
  const config::Limits& limits = workshop_->limits;
  const std::size_t a_seconds_worth =
      static_cast<std::size_t>(limits.messages_per_second) * limits.message_bytes;
  for (std::string& message : member.session->receive(packet, arrived)) {
    if (member.inbox.push(std::move(message), a_seconds_worth)) continue;
    member.session->refuse(
        {Cause::kTooManyMessages, "messages came faster than the room could pass them on"},
        arrived);
  }
}

std::vector<PlayerMessage> Room::hear_all(const DeliverMessage& deliver, Time now) {
  const auto earners =
      std::ranges::count_if(members_, [](auto& member) { return member->inbox.is_earning(); });
  double share = Inbox::kSharedBytesPerSecond / std::max(static_cast<double>(earners), 1.0);
  if (!is_congested_by(longest_backlog(&Outbox::is_fast))) {
    share = std::max<double>(share, Inbox::kOrdinaryBytesPerSecond);
  }
  Hearing hearing{deliver, now, longest_backlog(&Outbox::is_moving)};
  for (const auto& member : members_) {
    member->inbox.earn(share / hosted_->data.tick_rate);
    hear(*member, hearing);
  }
  return std::move(hearing.heard);
}

// If all were heard, a flood would only need to leave and join again.
std::vector<PlayerMessage> Room::hear_last_words(Member& member, const DeliverMessage& deliver,
                                                 Time now) {
  if (member.inbox.size() == 0) return {};
  Hearing hearing{deliver, now, longest_backlog(&Outbox::is_moving)};
  hear(member, hearing);
  if (const std::size_t left = member.inbox.size(); left > 0) {
    workshop_->metrics.refusals[Cause::kTooManyMessages].add(left);
    log_warning("room {}: player {} left with {} messages that the room could not yet pass on",
                name_, number(member.profile.id), left);
  }
  return std::move(hearing.heard);
}

void Room::hear(Member& member, Hearing& hearing) {
  while (true) {
    const bool congested = is_congested_by(hearing.backlog_bytes);
    const std::optional<std::string> message = member.inbox.take(congested);
    if (!message) return;
    const std::size_t cost = act_on(member, *message, hearing);
    hearing.backlog_bytes += cost;
    if (congested) member.inbox.pay(cost);
  }
}

std::size_t Room::act_on(Member& member, const std::string& bytes, Hearing& hearing) {
  ClientMessage message = read_client_message(bytes);
  if (const auto* chat = std::get_if<ChatLine>(&message)) {
    announce_chat(member.profile.name, member.entity, chat->text);
    if (recorder_) recorder_->chatted(member.profile.id, chat->text);
    return member.profile.name.size() + bytes.size();
  }
  if (auto* custom = std::get_if<CustomMessage>(&message)) {
    PlayerMessage said{member.entity, std::move(custom->name), std::move(custom->value)};
    const std::size_t first_letter = outlet_.letter_count();
    if (!hearing.deliver(said)) return 0;
    hearing.heard.push_back(std::move(said));
    return std::max(outlet_.bytes_for_others(first_letter, member.entity),
                    Inbox::least_cost(bytes));
  }
  if (!member.session) return 0;
  if (const auto* debug = std::get_if<DebugRequest>(&message)) {
    member.session->wants_move_chains = debug->move_chains;
  } else if (const auto* refusal = std::get_if<Refusal>(&message)) {
    member.session->refuse(*refusal, hearing.now);
  }
  return 0;
}

bool Room::is_congested_by(std::size_t backlog_bytes) const {
  return backlog_bytes > static_cast<std::size_t>(workshop_->limits.queued_bytes / 8) &&
         !winding_up_;
}

std::size_t Room::longest_backlog(bool (Outbox::*counts)() const) const {
  std::size_t longest = 0;
  for (const auto& member : members_) {
    const std::optional<Session>& session = member->session;
    if (!session || session->is_cut() || !(session->outbox().*counts)()) continue;
    longest = std::max(longest, session->outbox().waiting_bytes());
  }
  return longest;
}

}  // namespace sidestep::server
