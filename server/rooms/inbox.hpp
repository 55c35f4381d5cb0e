#pragma once

#include <list>
#include <optional>
#include <string>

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
  void earn(double bytes);
  [[nodiscard]] bool is_earning() const { return credit_ < most_credit(); }
  [[nodiscard]] bool is_in_debt() const { return credit_ < 0; }

  /// Of the long messages that wait: all their bytes, and those that are admitted.
  [[nodiscard]] std::size_t long_bytes() const { return long_bytes_; }
  [[nodiscard]] std::size_t admitted_bytes() const { return admitted_bytes_; }
  /// All that has been admitted, less what has been regained.
  [[nodiscard]] std::size_t used_bytes() const { return used_bytes_; }
  void admit(std::size_t bytes);
  void regain(std::size_t bytes);

 private:
  [[nodiscard]] double most_credit() const;

  std::list<std::string> messages_;
  std::size_t bytes_ = 0;
  std::size_t long_bytes_ = 0;
  std::size_t admitted_bytes_ = 0;
  std::size_t used_bytes_ = 0;
  double credit_ = 1100;  ///< One line of chat, and no more, or to join again would gain.
};

}  // namespace sidestep::server
