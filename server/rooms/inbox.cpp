#include "server/rooms/inbox.hpp"

#include <algorithm>

namespace sidestep::server {
namespace {

constexpr std::size_t kShortMessageBytes = 256;
// Enough for an ordinary player not to notice a few seconds of congestion.
constexpr std::size_t kSavedCreditBytes = 8 * 1024;
constexpr std::size_t kFloodBytes = 32 * 1024;

std::size_t space_taken_by(const std::string& message) {
  return std::max(message.size(), kShortMessageBytes);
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

void Inbox::earn(double bytes) {
  if (is_earning()) credit_ = std::min(credit_ + bytes, most_credit());
}

void Inbox::admit(std::size_t bytes) {
  admitted_bytes_ += bytes;
  used_bytes_ += bytes;
}

void Inbox::regain(std::size_t bytes) { used_bytes_ -= std::min(used_bytes_, bytes); }

double Inbox::most_credit() const {
  return static_cast<double>(
      std::max(kSavedCreditBytes, messages_.empty() ? 0 : messages_.front().size()));
}

}  // namespace sidestep::server
