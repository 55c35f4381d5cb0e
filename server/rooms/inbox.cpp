#include "server/rooms/inbox.hpp"

#include <vector>

namespace sidestep::server {
namespace {

constexpr std::size_t kShortMessageBytes = 256;
// Enough for an ordinary player not to notice a few seconds of congestion.
constexpr std::size_t kSavedCreditBytes = 8 * 1024;
constexpr std::size_t kFloodBytes = 32 * 1024;
constexpr std::size_t kSecondsInABurst = 3;
constexpr std::size_t kSecondsToRegainABurst = 30;

std::size_t space_taken_by(const std::string& message) {
  return std::max(message.size(), kShortMessageBytes);
}

// Higher limits raise it, but lower ones are strict enough by themselves.
std::size_t burst_bytes_under(const config::Limits& limits) {
  return kSecondsInABurst *
         std::max(a_seconds_worth_of_messages(limits), a_seconds_worth_of_messages({}));
}

}  // namespace

std::size_t a_seconds_worth_of_messages(const config::Limits& limits) {
  return static_cast<std::size_t>(limits.messages_per_second) * limits.message_bytes;
}

bool Inbox::push(std::string message, std::size_t most_bytes) {
  if (!messages_.empty() && bytes_ + space_taken_by(message) > most_bytes) return false;
  bytes_ += space_taken_by(message);
  long_bytes_ += least_cost(message);
  messages_.push_back(std::move(message));
  return true;
}

std::optional<std::string> Inbox::take(bool congested, bool may_be_long) {
  if (messages_.empty()) return std::nullopt;
  const std::size_t cost = least_cost(messages_.front());
  if (cost > (may_be_long ? admitted_bytes_ : 0)) return std::nullopt;
  if (congested && credit_ < static_cast<double>(cost)) return std::nullopt;
  std::string message = std::move(messages_.front());
  messages_.pop_front();
  bytes_ -= space_taken_by(message);
  long_bytes_ -= cost;
  admitted_bytes_ -= cost;
  return message;
}

bool Inbox::is_flooded() const { return bytes_ > kFloodBytes; }

std::size_t Inbox::least_cost(const std::string& message) {
  return message.size() > kShortMessageBytes ? message.size() : 0;
}

double Inbox::most_credit() const {
  return static_cast<double>(
      std::max(kSavedCreditBytes, messages_.empty() ? 0 : messages_.front().size()));
}

MessageAdmission::MessageAdmission(const config::Limits& limits, int tick_rate)
    : message_bytes_{static_cast<std::size_t>(limits.message_bytes)},
      burst_bytes_{burst_bytes_under(limits)},
      room_bytes_per_tick_{burst_bytes_ / static_cast<std::size_t>(tick_rate)},
      member_bytes_per_tick_{room_bytes_per_tick_ / kSecondsToRegainABurst} {}

void MessageAdmission::admit(std::span<Inbox* const> inboxes) const {
  std::vector<std::pair<std::size_t, std::size_t>> wants;  // Bytes, and whose they are.
  for (std::size_t at = 0; at < inboxes.size(); ++at) {
    Inbox& inbox = *inboxes[at];
    inbox.used_bytes_ -= std::min(inbox.used_bytes_, member_bytes_per_tick_);
    const std::size_t bytes = wanted_by(inbox, std::max(message_bytes_, room_bytes_per_tick_));
    if (bytes > 0) wants.emplace_back(bytes, at);
  }
  // The smallest go first, so that what they leave of their shares goes to the rest.
  std::ranges::sort(wants);
  std::size_t left = room_bytes_per_tick_;
  std::size_t sharers = wants.size();
  for (const auto& [bytes, at] : wants) {
    const std::size_t granted = std::min(bytes, left / sharers--);
    grant(*inboxes[at], granted);
    left -= granted;
  }
}

void MessageAdmission::admit_last_words(Inbox& inbox, std::uint32_t tick) {
  const std::size_t ticks = tick - std::exchange(last_words_tick_, tick);
  last_words_bytes_ -= std::min(last_words_bytes_, ticks * member_bytes_per_tick_);
  const std::size_t granted =
      wanted_by(inbox, std::max(message_bytes_, burst_bytes_ - last_words_bytes_));
  grant(inbox, granted);
  last_words_bytes_ = std::min(last_words_bytes_ + granted, burst_bytes_);
}

std::size_t MessageAdmission::wanted_by(const Inbox& inbox, std::size_t most_admitted) const {
  const std::size_t goal = std::min(inbox.long_bytes_, most_admitted);
  return std::min(goal - std::min(goal, inbox.admitted_bytes_), burst_bytes_ - inbox.used_bytes_);
}

void MessageAdmission::grant(Inbox& inbox, std::size_t bytes) {
  inbox.admitted_bytes_ += bytes;
  inbox.used_bytes_ += bytes;
}

}  // namespace sidestep::server
