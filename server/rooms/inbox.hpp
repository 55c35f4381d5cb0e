#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>

namespace sidestep::server {

/// One member's serialised ClientMessages, until the room hears them.
///
/// A room usually hears all at its next tick. It is congested while some client is behind on the
/// room's own messages. Members then pay for what they make it send to the others, out of equal
/// shares, so that a flood is late or refused for its sender alone.
class Inbox {
 public:
  /// What all the members together may cause in a congested room. A poor connection carries it.
  static constexpr int kSharedBytesPerSecond = 16 * 1024;
  /// What each may cause while only poor connections are behind. Otherwise one client could hold
  /// up an ordinary game by reading slowly.
  static constexpr int kOrdinaryBytesPerSecond = 4 * 1024;

  /// False, with nothing added, if `most_bytes` would be passed.
  [[nodiscard]] bool push(std::string message, std::size_t most_bytes);

  /// The oldest, unless it must wait.
  [[nodiscard]] std::optional<std::string> take(bool congested);
  [[nodiscard]] std::size_t size() const { return messages_.size(); }

  /// A script may keep a message and pass it on later, so a long one costs at least its length.
  [[nodiscard]] static std::size_t least_cost(const std::string& message);
  void pay(std::size_t bytes) { credit_ -= static_cast<double>(bytes); }
  void earn(double bytes);
  [[nodiscard]] bool is_earning() const { return credit_ < most_credit(); }

 private:
  [[nodiscard]] double most_credit() const;

  std::list<std::string> messages_;
  std::size_t bytes_ = 0;
  double credit_ = 1100;  ///< One line of chat, and no more, or to join again would gain.
};

}  // namespace sidestep::server
