#include "server/rooms/message_admission.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace sidestep::server {
namespace {

constexpr std::size_t kSecondsInABurst = 3;
constexpr std::size_t kSecondsToRegainABurst = 30;

// Higher limits raise it, but lower ones are strict enough by themselves.
std::size_t burst_bytes_under(const config::Limits& limits) {
  return kSecondsInABurst *
         std::max(a_seconds_worth_of_messages(limits), a_seconds_worth_of_messages({}));
}

}  // namespace

MessageAdmission::MessageAdmission(const config::Limits& limits, int tick_rate)
    : message_bytes_{static_cast<std::size_t>(limits.message_bytes)},
      burst_bytes_{burst_bytes_under(limits)},
      room_bytes_per_tick_{burst_bytes_ / static_cast<std::size_t>(tick_rate)},
      member_bytes_per_tick_{room_bytes_per_tick_ / kSecondsToRegainABurst} {}

void MessageAdmission::admit(std::span<Inbox* const> inboxes) const {
  std::vector<std::pair<std::size_t, Inbox*>> wants;
  for (Inbox* inbox : inboxes) {
    inbox->regain(member_bytes_per_tick_);
    const std::size_t bytes = wanted_by(*inbox, std::max(message_bytes_, room_bytes_per_tick_));
    if (bytes > 0) wants.emplace_back(bytes, inbox);
  }
  // The smallest go first, so that what they leave of their shares goes to the rest.
  std::ranges::stable_sort(wants, {}, [](const auto& want) { return want.first; });
  std::size_t left = room_bytes_per_tick_;
  std::size_t sharers = wants.size();
  for (const auto& [bytes, inbox] : wants) {
    const std::size_t granted = std::min(bytes, left / sharers--);
    inbox->admit(granted);
    left -= granted;
  }
}

void MessageAdmission::admit_last_words(Inbox& inbox, std::uint32_t tick) {
  const std::size_t ticks = tick - std::exchange(last_words_tick_, tick);
  last_words_bytes_ -= std::min(last_words_bytes_, ticks * member_bytes_per_tick_);
  const std::size_t granted =
      wanted_by(inbox, std::max(message_bytes_, burst_bytes_ - last_words_bytes_));
  inbox.admit(granted);
  last_words_bytes_ = std::min(last_words_bytes_ + granted, burst_bytes_);
}

std::size_t MessageAdmission::wanted_by(const Inbox& inbox, std::size_t most_admitted) const {
  const std::size_t goal = std::min(inbox.long_bytes(), most_admitted);
  return std::min(goal - std::min(goal, inbox.admitted_bytes()), burst_bytes_ - inbox.used_bytes());
}

}  // namespace sidestep::server
