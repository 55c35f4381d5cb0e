#pragma once

#include "protocol/time.hpp"

namespace sidestep::server {

/// Lets one thread wake another without taking a lock.
class Wakeup {
 public:
  Wakeup();
  ~Wakeup();
  Wakeup(const Wakeup&) = delete;
  Wakeup& operator=(const Wakeup&) = delete;

  void signal() const;

  /// Sleeps until it has been signalled or `until` has come, and clears it.
  void wait(protocol::Time until) const;

  /// For an event loop: readable from a signal until the next `clear`.
  [[nodiscard]] int descriptor() const { return descriptor_; }
  void clear() const;

 private:
  int descriptor_;
};

}  // namespace sidestep::server
