#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "server/core/log.hpp"
#include "server/rooms/room.hpp"
#include "server/sessions/client_message.hpp"

namespace sidestep::server {

/// One step's messages.
struct Room::Hearing {
  const DeliverMessage& deliver;
  Time now;
  std::size_t backlog_bytes = 0;  ///< The longest, with what this step has added.
  std::size_t long_bytes_left = std::numeric_limits<std::size_t>::max();
  std::vector<PlayerMessage> heard;
};

void Room::receive(Member& member, std::string_view packet, Time arrived) {
  const std::size_t a_seconds_worth = a_seconds_worth_of_messages(services_->limits);
  for (std::string& message : member.session->receive(packet, arrived)) {
    if (member.inbox.push(std::move(message), a_seconds_worth)) continue;
    member.session->refuse(
        {Cause::kTooManyMessages, "messages came faster than the room could pass them on"},
        arrived);
  }
}

std::vector<PlayerMessage> Room::hear_all(const DeliverMessage& deliver, Time now) {
  std::vector<Inbox*> inboxes;
  inboxes.reserve(members_.size());
  for (const auto& member : members_) inboxes.push_back(&member->inbox);
  share_credit(inboxes);
  admission_.admit(inboxes);
  if (std::ranges::none_of(inboxes, &Inbox::size)) return {};
  Hearing hearing{deliver, now, longest_backlog(&Outbox::is_moving)};
  if (!winding_up_) hearing.long_bytes_left = admission_.most_heard_in_a_tick();
  for (const auto& member : members_) hear(*member, hearing);
  return std::move(hearing.heard);
}

// Those who flood take turns at one share, so that a slow reader can outlast any number of them.
void Room::share_credit(std::span<Inbox* const> inboxes) const {
  constexpr int kSecondsInATurn = 4;  // Enough to earn a message of the default's largest size.
  std::vector<Inbox*> earners;
  std::vector<Inbox*> flooded;
  for (Inbox* inbox : inboxes) {
    if (inbox->is_earning()) (inbox->is_flooded() ? flooded : earners).push_back(inbox);
  }
  const int tick_rate = hosted_->data.tick_rate;
  const std::size_t turn = tick_ / static_cast<std::uint32_t>(kSecondsInATurn * tick_rate);
  if (!flooded.empty()) earners.push_back(flooded[turn % flooded.size()]);
  if (earners.empty()) return;
  double share = Inbox::kOrdinaryBytesPerSecond;
  if (is_congested_by(longest_backlog(&Outbox::is_fast))) {
    share = std::min(share, Inbox::kSharedBytesPerSecond / static_cast<double>(earners.size()));
  }
  for (Inbox* inbox : earners) inbox->earn(share / tick_rate);
}

// If all were heard, a flood would only need to leave and join again.
std::vector<PlayerMessage> Room::hear_last_words(Member& member, const DeliverMessage& deliver,
                                                 Time now) {
  if (member.inbox.size() == 0) return {};
  admission_.admit_last_words(member.inbox, tick_);
  Hearing hearing{deliver, now, longest_backlog(&Outbox::is_moving)};
  hear(member, hearing);
  report_unheard(member);
  return std::move(hearing.heard);
}

void Room::report_unheard(const Member& member) const {
  const std::size_t left = member.inbox.size();
  if (left == 0) return;
  services_->metrics.refusals[Cause::kTooManyMessages].add(left);
  log_warning("room {}: player {} left with {} messages that the room could not yet pass on", name_,
              number(member.profile.id), left);
}

void Room::hear(Member& member, Hearing& hearing) {
  while (true) {
    const bool congested = is_congested_by(hearing.backlog_bytes);
    const std::optional<std::string> message =
        member.inbox.take(congested, hearing.long_bytes_left > 0);
    if (!message) return;
    hearing.long_bytes_left -= std::min(hearing.long_bytes_left, Inbox::least_cost(*message));
    const std::size_t cost = act_on(member, *message, hearing);
    hearing.backlog_bytes += cost;
    if (congested) member.inbox.pay(cost);
  }
}

std::size_t Room::act_on(Member& member, const std::string& bytes, Hearing& hearing) {
  // A short one is cheap to check, so its sender is still told what is wrong with it.
  if (Inbox::least_cost(bytes) > 0 && !simulation_.reads_messages_of(member.entity) &&
      is_custom_message(bytes)) {
    return 0;
  }
  ClientMessage message = read_client_message(bytes);
  if (const auto* chat = std::get_if<ChatMessage>(&message)) {
    announce_chat(member.profile.name, member.entity, chat->text);
    if (recorder_) recorder_->chatted(member.profile.id, chat->text);
    return member.profile.name.size() + bytes.size();
  }
  if (auto* custom = std::get_if<CustomMessage>(&message)) {
    PlayerMessage said{member.entity, std::move(custom->name), std::move(custom->value)};
    const std::size_t first_letter = output_.letter_count();
    if (!hearing.deliver(said)) return 0;
    hearing.heard.push_back(std::move(said));
    return std::max(output_.bytes_for_others(first_letter, member.entity),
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

// It comes before the tick, so that the journal has the inputs as the simulation took them.
void Room::throttle_presses() {
  std::optional<std::size_t> backlog_bytes;
  for (std::size_t at = 0; at < inputs_.size(); ++at) {
    Member& member = *input_owners_[at];
    if (!member.presses.concerns(inputs_[at].intent.pressed)) continue;
    if (!backlog_bytes) backlog_bytes = longest_backlog(&Outbox::is_moving);
    const bool congested = is_congested_by(*backlog_bytes);
    *backlog_bytes += member.presses.filter(inputs_[at].intent, congested, member.inbox);
  }
}

bool Room::is_congested_by(std::size_t backlog_bytes) const {
  return backlog_bytes > static_cast<std::size_t>(services_->limits.queued_bytes / 8) &&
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
