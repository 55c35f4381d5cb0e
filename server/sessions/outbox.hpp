#pragma once

#include <list>
#include <utility>

#include "server/sessions/client_link.hpp"
#include "server/sessions/server_messages.hpp"

namespace sidestep::server {

/// The messages that wait for one client. It gives them to the link as fast as that takes them, so
/// a burst is only late. A client is too slow if it stays behind and does not gain.
class Outbox {
 public:
  /// `limit` is `limits.queued_bytes`. The link must outlive it.
  Outbox(ClientLink& link, std::size_t limit) : link_{&link}, limit_{limit} {}

  /// False if the client is hopelessly behind.
  [[nodiscard]] bool push(const SharedMessage& message) {
    if (messages_.empty() && link_has_space(*message)) return link_->queue(*message);
    messages_.push_back(message);
    bytes_ += kEntryBytes + message->size();
    return bytes_ <= kMostLimitsBehind * limit_;
  }

  /// Call it before each send. False if the client is too slow.
  [[nodiscard]] bool feed_link(Time now) {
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
      bytes_ -= kEntryBytes + messages_.front()->size();
    }
    if (now - checked_at_ < kGainCheckInterval) return true;
    losses_ = waiting <= limit_ || waiting < waiting_at_check_ ? 0 : losses_ + 1;
    fast_ = static_cast<double>(delivered - std::exchange(delivered_at_check_, delivered)) >=
            kFastBytesPerSecond * to_seconds(now - checked_at_);
    checked_at_ = now;
    waiting_at_check_ = waiting;
    return losses_ <= kMostLosses;
  }

  /// Here and in the link.
  [[nodiscard]] std::size_t waiting_bytes() const { return bytes_ + link_->queued_bytes(); }
  /// Whether the client has lately taken some of what waits.
  [[nodiscard]] bool is_moving() const { return moving_; }
  /// Whether it has lately taken as much as a good connection does, or all that it was given.
  [[nodiscard]] bool is_fast() const { return fast_ || link_->keeps_up(); }

 private:
  // By default that is all of a script's memory, so whatever a room holds can be sent at once.
  static constexpr std::size_t kMostLimitsBehind = 64;
  static constexpr std::size_t kEntryBytes = 48;
  static constexpr std::chrono::seconds kGainCheckInterval{1};
  static constexpr int kMostLosses = 3;
  // About half of what the reliable channel carries at 30 Hz.
  static constexpr double kFastBytesPerSecond = 48 * 1024;

  // A link may be handed three batches before it is paused, and its socket holds only the limit.
  [[nodiscard]] bool link_has_space(const std::string& message) const {
    const std::size_t queued = link_->queued_bytes();
    return queued == 0 || queued + message.size() <= std::min(limit_ / 4, link_->batch_bytes());
  }

  ClientLink* link_;
  std::size_t limit_;
  std::size_t bytes_ = 0;
  std::list<SharedMessage> messages_;
  bool idle_ = true;
  bool moving_ = true;
  bool fast_ = false;
  int losses_ = 0;  ///< Checks in a row at which the client was past the limit and had not gained.
  Time checked_at_;
  std::size_t waiting_at_check_ = 0;
  std::uint64_t delivered_at_check_ = 0;
  Time moved_at_;
  std::uint64_t delivered_bytes_ = 0;
};

}  // namespace sidestep::server
