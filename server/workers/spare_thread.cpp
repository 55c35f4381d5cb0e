#include <pthread.h>
#include <semaphore.h>

#include <ctime>
#include <system_error>

#include "server/core/this_thread.hpp"
#include "server/workers/thread_context.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::seconds kLongestSpareSleep{1};

// It sleeps on a semaphore, which takes no descriptor, and no lock that it could be holding when it
// loses its core.
class LowPriorityThread final : public SpareThread {
 public:
  explicit LowPriorityThread(PacketPorts ports) : ports_{std::move(ports)} {
    sem_init(&woken_, 0, 0);
  }

  ~LowPriorityThread() override {
    if (thread_) pthread_join(*thread_, nullptr);
    sem_destroy(&woken_);
  }

  ThreadContext context() override {
    return {ports_, std::chrono::steady_clock::now, thread_cpu_time};
  }

  void start(Step step) override {
    step_ = std::move(step);
    pthread_t thread{};
    if (const int error = pthread_create(&thread, nullptr, run, this); error != 0) {
      throw std::system_error{error, std::generic_category(), "pthread_create"};
    }
    thread_ = thread;
  }

  void wake() override { sem_post(&woken_); }

  bool has_ended() override {
    if (thread_ && pthread_tryjoin_np(*thread_, nullptr) == 0) thread_.reset();
    return !thread_;
  }

 private:
  static void* run(void* erased) noexcept {
    auto& self = *static_cast<LowPriorityThread*>(erased);
    pthread_setname_np(pthread_self(), "slowed room");
    lower_thread_priority();
    while (const std::optional<Time> next = self.step_()) self.sleep_until(*next);
    return nullptr;
  }

  void sleep_until(Time until) {
    const std::chrono::nanoseconds since =
        std::min(until, std::chrono::steady_clock::now() + kLongestSpareSleep).time_since_epoch();
    const timespec deadline{since.count() / 1'000'000'000, since.count() % 1'000'000'000};
    sem_clockwait(&woken_, CLOCK_MONOTONIC, &deadline);
    while (sem_trywait(&woken_) == 0) {
    }
  }

  PacketPorts ports_;
  sem_t woken_{};
  Step step_;
  std::optional<pthread_t> thread_;  ///< Until it is joined. A std::thread cannot try to join.
};

}  // namespace

std::unique_ptr<SpareThread> make_spare_thread(PacketPorts ports) {
  for (std::shared_ptr<PacketPort>& port : ports) {
    if (port && port->holds_locks()) port.reset();
  }
  return std::make_unique<LowPriorityThread>(std::move(ports));
}

}  // namespace sidestep::server
