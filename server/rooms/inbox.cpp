#include "server/rooms/inbox.hpp"

#include <algorithm>

namespace sidestep::server {
namespace {

constexpr std::size_t kShortMessageBytes = 256;
// Enough for an ordinary player not to notice a few seconds of congestion.
constexpr std::size_t kSavedCreditBytes = 8 * 1024;

std::size_t space_taken_by(const std::string& message) {
  return std::max(message.size(), kShortMessageBytes);
}

}  // namespace

bool Inbox::push(std::string message, std::size_t most_bytes) {
  if (!messages_.empty() && bytes_ + space_taken_by(message) > most_bytes) return false;
  bytes_ += space_taken_by(message);
  messages_.push_back(std::move(message));
  return true;
}

std::optional<std::string> Inbox::take(bool congested) {
  if (messages_.empty()) return std::nullopt;
  if (congested && credit_ < static_cast<double>(least_cost(messages_.front())))
    return std::nullopt;
  std::string message = std::move(messages_.front());
  messages_.pop_front();
  bytes_ -= space_taken_by(message);
  return message;
}

std::size_t Inbox::least_cost(const std::string& message) {
  return message.size() > kShortMessageBytes ? message.size() : 0;
}

void Inbox::earn(double bytes) {
  if (is_earning()) credit_ = std::min(credit_ + bytes, most_credit());
}

double Inbox::most_credit() const {
  return static_cast<double>(
      std::max(kSavedCreditBytes, messages_.empty() ? 0 : messages_.front().size()));
}

}  // namespace sidestep::server
