#include "server/sessions/outbox.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::server {
namespace {

// By default that is all of a script's memory, so whatever a room holds can be sent at once.
constexpr std::size_t kMostLimitsBehind = 64;
constexpr std::size_t kOutboxEntryBytes = 48;
constexpr std::chrono::seconds kGainCheckInterval{1};
constexpr int kMostLosses = 3;
// About half of what the reliable channel carries at 30 Hz.
constexpr double kFastBytesPerSecond = 48 * 1024;

}  // namespace

// A link may be handed three batches before it is paused, and its socket holds only the limit.
bool Outbox::link_has_space(const std::string& message) const {
  const std::size_t queued = link_->queued_bytes();
  return queued == 0 || queued + message.size() <= std::min(limit_ / 4, link_->batch_bytes());
}

bool Outbox::push(const SharedMessage& message) {
  if (messages_.empty() && link_has_space(*message)) return link_->queue(*message);
  messages_.push_back(message);
  bytes_ += kOutboxEntryBytes + message->size();
  return bytes_ <= kMostLimitsBehind * limit_;
}

bool Outbox::feed_link(Time now) {
  const std::size_t waiting = waiting_bytes();
  const bool was_idle = std::exchange(idle_, waiting == 0);
  if (idle_) {
    moving_ = true;
    losses_ = 0;
    return true;
  }
  const std::uint64_t delivered = link_->delivered_bytes();
  if (std::exchange(delivered_bytes_, delivered) != delivered || was_idle) moved_at_ = now;
  moving_ = now - moved_at_ < link_->longest_stall();

  for (; !messages_.empty() && link_has_space(*messages_.front()); messages_.pop_front()) {
    if (!link_->queue(*messages_.front())) return false;
    bytes_ -= kOutboxEntryBytes + messages_.front()->size();
  }
  if (now - checked_at_ < kGainCheckInterval) return true;
  losses_ = waiting <= limit_ || waiting < waiting_at_check_ ? 0 : losses_ + 1;
  fast_ = static_cast<double>(delivered - std::exchange(delivered_at_check_, delivered)) >=
          kFastBytesPerSecond * to_seconds(now - checked_at_);
  checked_at_ = now;
  waiting_at_check_ = waiting;
  return losses_ <= kMostLosses;
}

}  // namespace sidestep::server
