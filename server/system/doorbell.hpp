#pragma once

#include "protocol/time.hpp"

namespace sidestep::server {

/// Lets one thread wake another without taking a lock.
class Doorbell {
 public:
  Doorbell();
  ~Doorbell();
  Doorbell(const Doorbell&) = delete;
  Doorbell& operator=(const Doorbell&) = delete;

  void ring() const;

  /// Sleeps until it has been rung or `until` has come, and clears it.
  void wait(protocol::Time until) const;

  /// For an event loop: readable from a ring until the next `clear`.
  [[nodiscard]] int descriptor() const { return descriptor_; }
  void clear() const;

 private:
  int descriptor_;
};

}  // namespace sidestep::server
