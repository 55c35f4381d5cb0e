#include "server/core/this_thread.hpp"

#include <unistd.h>

#include <ctime>

namespace sidestep::server {

Duration thread_cpu_time() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds{used.tv_sec} + std::chrono::nanoseconds{used.tv_nsec};
}

void lower_thread_priority() {
  // Any lower, and a busy machine would never finish the work. On Linux each thread has a niceness
  // of its own, and anyone may raise it.
  constexpr int kNiceness = 10;
  [[maybe_unused]] const int niceness = nice(kNiceness);
}

}  // namespace sidestep::server
