#pragma once

#include <algorithm>
#include <list>
#include <span>
#include <utility>

#include "config/settings/settings.hpp"

namespace sidestep::server {

/// The most that one client may send in a second, and so the most that its inbox holds.
[[nodiscard]] std::size_t a_seconds_worth_of_messages(const config::Limits& limits);

/// One member's serialised ClientMessages, until the room hears them.
///
/// A room usually hears all at its next tick, but a long message must first be admitted by the
/// room's `MessageAdmission`. And a room is congested while some client is behind on the room's own
/// messages. Members then pay for what they make it send to the others, out of equal shares, so
/// that a flood is late or refused for its sender alone.
class Inbox {
 public:
  /// What each member may cause in a congested room. If it were less, one client could hold up an
  /// ordinary game by reading slowly.
  static constexpr int kOrdinaryBytesPerSecond = 4 * 1024;
  /// What all of them together may cause while even a good connection is behind.
  static constexpr int kSharedBytesPerSecond = 16 * 1024;

  /// False, with nothing added, if `most_bytes` would be passed.
  [[nodiscard]] bool push(std::string message, std::size_t most_bytes);

  /// The oldest, unless it must wait.
  [[nodiscard]] std::optional<std::string> take(bool congested, bool may_be_long);
  [[nodiscard]] std::size_t size() const { return messages_.size(); }
  /// Whether far more waits than an ordinary player's share would leave.
  [[nodiscard]] bool is_flooded() const;
  /// Whether it has nothing to be heard, regained or paid off.
  [[nodiscard]] bool is_at_rest() const {
    return messages_.empty() && used_bytes_ == 0 && !is_in_debt();
  }

  /// A script may keep a message and pass it on later, so a long one costs at least its length.
  /// It is 0 for a short one.
  [[nodiscard]] static std::size_t least_cost(const std::string& message);
  void pay(std::size_t bytes) { credit_ -= static_cast<double>(bytes); }
  /// Only while it `is_earning`.
  void earn(double bytes) { credit_ = std::min(credit_ + bytes, most_credit()); }
  [[nodiscard]] bool is_earning() const { return credit_ < most_credit(); }
  [[nodiscard]] bool is_in_debt() const { return credit_ < 0; }

 private:
  friend class MessageAdmission;

  [[nodiscard]] double most_credit() const;

  std::list<std::string> messages_;
  std::size_t bytes_ = 0;
  std::size_t long_bytes_ = 0;      ///< Of the long messages that wait.
  std::size_t admitted_bytes_ = 0;  ///< Of those.
  std::size_t used_bytes_ = 0;      ///< All that has been admitted, less what has been regained.
  double credit_ = 1100;            ///< One line of chat, and no more, or to join again would gain.
};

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
  static void grant(Inbox& inbox, std::size_t bytes);

  std::size_t message_bytes_;
  std::size_t burst_bytes_;
  std::size_t room_bytes_per_tick_;
  std::size_t member_bytes_per_tick_;
  std::size_t last_words_bytes_ = 0;  ///< What they had used of their burst at `last_words_tick_`.
  std::uint32_t last_words_tick_ = 0;
};

}  // namespace sidestep::server
