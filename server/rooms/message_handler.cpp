#include "server/rooms/message_handler.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/sessions/client_packet.hpp"

namespace sidestep::server {

void MessageHandler::receive(Member& member, std::string_view packet, Time arrived) const {
  const std::size_t a_seconds_worth = a_seconds_worth_of_messages(room_->limits);
  for (std::string& message : member.session->receive(packet, arrived)) {
    if (member.inbox.push(std::move(message), a_seconds_worth)) continue;
    member.session->refuse(
        {Cause::kTooManyMessages, "messages came faster than the room could pass them on"},
        arrived);
  }
}

std::vector<HeardMessage> MessageHandler::hear_all(Time now) {
  std::vector<Inbox*> inboxes;
  inboxes.reserve(members_->size());
  for (const auto& member : *members_) inboxes.push_back(&member->inbox);
  share_credit(inboxes);
  admission_.admit(inboxes);
  if (std::ranges::none_of(inboxes, &Inbox::size)) return {};
  Round round{now, members_->longest_backlog(&Outbox::is_moving)};
  if (!winding_up_) round.long_bytes_left = admission_.most_heard_in_a_tick();
  for (const auto& member : *members_) hear(*member, round);
  return std::move(round.heard);
}

// Those who flood take turns at one share, so that a slow reader can outlast any number of them.
void MessageHandler::share_credit(std::span<Inbox* const> inboxes) const {
  constexpr int kSecondsInATurn = 4;  // Enough to earn a message of the default's largest size.
  std::vector<Inbox*> earners;
  std::vector<Inbox*> flooded;
  for (Inbox* inbox : inboxes) {
    if (inbox->is_earning()) (inbox->is_flooded() ? flooded : earners).push_back(inbox);
  }
  const int tick_rate = room_->world->data.tick_rate;
  const std::size_t turn = room_->tick / static_cast<std::uint32_t>(kSecondsInATurn * tick_rate);
  if (!flooded.empty()) earners.push_back(flooded[turn % flooded.size()]);
  if (earners.empty()) return;
  double share = Inbox::kOrdinaryBytesPerSecond;
  if (is_congested_by(members_->longest_backlog(&Outbox::is_fast))) {
    share = std::min(share, Inbox::kSharedBytesPerSecond / static_cast<double>(earners.size()));
  }
  for (Inbox* inbox : earners) inbox->earn(share / tick_rate);
}

// If all were heard, a flood would only need to leave and join again.
std::vector<HeardMessage> MessageHandler::hear_last_words(Member& member, Time now) {
  if (member.inbox.size() == 0) return {};
  admission_.admit_last_words(member.inbox, room_->tick);
  Round round{now, members_->longest_backlog(&Outbox::is_moving)};
  hear(member, round);
  report_unheard(member);
  return std::move(round.heard);
}

void MessageHandler::report_unheard(const Member& member) const {
  const std::size_t left = member.inbox.size();
  if (left == 0) return;
  room_->metrics.refusals[Cause::kTooManyMessages].add(left);
  log_warning("room {}: player {} left with {} messages that the room could not yet pass on",
              room_->name, number(member.profile.id), left);
}

void MessageHandler::hear(Member& member, Round& round) {
  while (member.inbox.size() > 0 && !is_kicked(member)) {
    const bool congested = is_congested_by(round.backlog_bytes);
    const std::optional<std::string> message =
        member.inbox.take(congested, round.long_bytes_left > 0);
    if (!message) return;
    round.long_bytes_left -= std::min(round.long_bytes_left, Inbox::least_cost(*message));
    const std::size_t cost = act_on(member, *message, round);
    round.backlog_bytes += cost;
    if (congested) member.inbox.pay(cost);
  }
}

std::size_t MessageHandler::act_on(Member& member, const std::string& bytes, Round& round) {
  // A short one is cheap to check, so its sender is still told what is wrong with it.
  if (Inbox::least_cost(bytes) > 0 && !simulation_->reads_messages_of(member.entity) &&
      is_custom_message(bytes)) {
    return 0;
  }
  ClientMessage message = read_client_message(bytes);
  if (auto* chat = std::get_if<ChatMessage>(&message)) {
    if (room_->world->settings.chat) {
      return std::max(pass_on_chat(member, std::move(chat->text), round), Inbox::least_cost(bytes));
    }
    message = Refusal{Cause::kChatOff, "this world has no chat"};
  }
  if (auto* custom = std::get_if<CustomMessage>(&message)) {
    PlayerMessage said{member.entity, std::move(custom->name), std::move(custom->value)};
    if (!simulation_->hear(said)) return 0;
    round.heard.emplace_back(std::move(said));
    return std::max(output_->take_cost(member.entity), Inbox::least_cost(bytes));
  }
  if (!member.session) return 0;
  if (const auto* debug = std::get_if<DebugRequest>(&message)) {
    member.session->wants_move_chains = debug->move_chains;
  } else if (const auto* follow = std::get_if<FollowRequest>(&message)) {
    if (member.profile.spectator) members_->follow(member, follow->entity);
  } else if (const auto* refusal = std::get_if<Refusal>(&message)) {
    member.session->refuse(*refusal, round.now);
  }
  return 0;
}

std::size_t MessageHandler::pass_on_chat(Member& member, std::string text, Round& round) {
  constexpr std::size_t kFramingBytes = 4;
  const script::Person speaker = person_in(member);
  std::optional<script::Chat> chat;
  // Those who watch a recording are outside its simulation.
  if (!simulation_->reads_chat() || room_->world->recording) {
    chat = script::Chat{.text = std::move(text)};
  } else if (speaker != script::kNoPerson) {
    SpokenLine line{speaker, std::move(text)};
    chat = simulation_->hear(line);
    round.heard.emplace_back(std::move(line));
  }
  const std::size_t cost = output_->take_cost(speaker);
  if (!chat) return cost;
  on_chat_(member, *chat);
  return cost + member.profile.name.size() + chat->text.size() + kFramingBytes;
}

bool MessageHandler::is_kicked(const Member& member) const {
  return script::kick_reason(simulation_->world().host_data(), person_in(member)) != nullptr;
}

void MessageHandler::throttle_presses(TakenInputs& taken) const {
  std::optional<std::size_t> backlog_bytes;
  for (std::size_t at = 0; at < taken.inputs.size(); ++at) {
    Member& member = *taken.owners[at];
    sim::Intent& input = taken.inputs[at].intent;
    if (!member.presses.concerns(input.pressed)) continue;
    if (!backlog_bytes) backlog_bytes = members_->longest_backlog(&Outbox::is_moving);
    *backlog_bytes += member.presses.filter(input, is_congested_by(*backlog_bytes), member.inbox);
  }
}

void MessageHandler::wind_up(const std::function<void()>& last_tick) {
  winding_up_ = true;
  if (std::ranges::none_of(*members_, [](auto& member) { return member->inbox.size() > 0; }))
    return;
  for (const auto& member : *members_) admission_.admit_last_words(member->inbox, room_->tick);
  last_tick();
  for (const auto& member : *members_) report_unheard(*member);
}

bool MessageHandler::is_congested_by(std::size_t backlog_bytes) const {
  return backlog_bytes > static_cast<std::size_t>(room_->limits.queued_bytes / 8) && !winding_up_;
}

}  // namespace sidestep::server
