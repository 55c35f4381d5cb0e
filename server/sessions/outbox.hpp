#pragma once

#include <list>
#include <string>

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
  [[nodiscard]] bool push(const SharedMessage& message);

  /// Call it before each send. False if the client is too slow.
  [[nodiscard]] bool feed_link(Time now);

  /// Here and in the link.
  [[nodiscard]] std::size_t waiting_bytes() const { return bytes_ + link_->queued_bytes(); }
  /// Whether the client has lately taken some of what waits.
  [[nodiscard]] bool is_moving() const { return moving_; }
  /// Whether it has lately taken as much as a good connection does, or all that it was given.
  [[nodiscard]] bool is_fast() const { return fast_ || link_->keeps_up(); }

 private:
  [[nodiscard]] bool link_has_space(const std::string& message) const;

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
