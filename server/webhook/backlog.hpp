#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "server/store/events.hpp"

namespace sidestep::server {

/// Where events wait for the webhook. It is for the sender's thread, except where it says so.
class Backlog {
 public:
  virtual ~Backlog() = default;

  /// Takes in what is new, and passes on what has been settled. It never waits for the store.
  /// Returns when it next has something to do, unless the sender is woken first.
  virtual Time refresh(Time now) = 0;
  /// Whether `next` knows of all there is, and all that has been settled is recorded.
  [[nodiscard]] virtual bool is_current() const = 0;

  /// The soonest due of those that are not under way, or null.
  [[nodiscard]] const Delivery* next() const {
    return at_hand_.empty() ? nullptr : &at_hand_.begin()->second;
  }
  /// That one is under way until it is given to `settle`.
  virtual Delivery take() { return std::move(at_hand_.extract(at_hand_.begin()).mapped()); }
  virtual void settle(Delivery delivery, Verdict verdict) = 0;
  /// Ends every event's pause.
  virtual void make_all_due() = 0;

  [[nodiscard]] virtual EventCounts counts() const = 0;

  /// The last call, with nothing under way. False if the stop has cost any event its delivery.
  [[nodiscard]] virtual bool close() = 0;

 protected:
  void put_at_hand(Delivery delivery) {
    const std::int64_t due_ms = delivery.due_ms;
    at_hand_.emplace(due_ms, std::move(delivery));
  }
  std::multimap<std::int64_t, Delivery> take_all_at_hand() { return std::exchange(at_hand_, {}); }
  [[nodiscard]] std::int64_t count_at_hand() const { return std::ssize(at_hand_); }

 private:
  std::multimap<std::int64_t, Delivery> at_hand_;  ///< By when they are due.
};

}  // namespace sidestep::server
