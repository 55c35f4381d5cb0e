#pragma once

#include <span>

#include "config/settings/settings.hpp"
#include "server/rooms/inbox.hpp"

namespace sidestep::server {

/// Limits the bytes of long messages that a room takes in, since it must decode and record them.
/// Each member has a burst and then a steady rate, and those who wait share each tick equally.
/// Short messages need only `limits.messages_per_second`.
class MessageAdmission {
 public:
  MessageAdmission(const config::Limits& limits, int tick_rate);

  /// Once a tick, unless all are at rest.
  void admit(std::span<Inbox* const> inboxes) const;
  /// For one who will have no more ticks. All such share one burst, or to join again would gain.
  void admit_last_words(Inbox& inbox, std::uint32_t tick);

  /// Equal shares fill up in the same tick, so the room spreads what is admitted over several.
  [[nodiscard]] std::size_t most_heard_in_a_tick() const { return 2 * room_bytes_per_tick_; }

 private:
  /// How much more it could be given, if it is to have at most `most_admitted` in hand.
  [[nodiscard]] std::size_t wanted_by(const Inbox& inbox, std::size_t most_admitted) const;

  std::size_t message_bytes_;
  std::size_t burst_bytes_;
  std::size_t room_bytes_per_tick_;
  std::size_t member_bytes_per_tick_;
  std::size_t last_words_bytes_ = 0;  ///< What they had used of their burst at `last_words_tick_`.
  std::uint32_t last_words_tick_ = 0;
};

}  // namespace sidestep::server
