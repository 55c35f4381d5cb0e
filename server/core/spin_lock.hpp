#pragma once

#include <atomic>
#include <thread>

#include "server/core/time.hpp"

namespace sidestep::server {

/// A lock of one byte, for what two threads seldom want at once and never keep long.
class SpinLock {
 public:
  [[nodiscard]] bool try_lock() { return !held_.exchange(true, std::memory_order_acquire); }

  [[nodiscard]] bool try_lock_for(Duration patience) {
    if (try_lock()) return true;
    for (const Time until = Time::clock::now() + patience; Time::clock::now() < until;) {
      std::this_thread::yield();
      if (try_lock()) return true;
    }
    return false;
  }

  void lock() {
    while (!try_lock()) std::this_thread::yield();
  }

  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_{false};
};

}  // namespace sidestep::server
