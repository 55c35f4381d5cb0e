#include "server/workers/worker_pool.hpp"

#include <pthread.h>

#include <future>

#include "server/core/this_thread.hpp"
#include "server/workers/worker.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kLongestSleep{500};
constexpr std::chrono::seconds kUnresponsiveAfter{3};

}  // namespace

struct WorkerPool::Thread {
  Thread(const config::Limits& limits, const MakeSinks& make_sinks, const Wakeup& io_wakeup)
      : channel{limits} {
    channel.wake_worker = [this] { wakeup.signal(); };
    ended = std::async(std::launch::async,
                       [&, make_sinks, this] { run(limits, make_sinks, io_wakeup); });
  }
  ~Thread() { stop(); }

  void stop() {
    stopping = true;
    wakeup.signal();
  }

  void run(const config::Limits& limits, const MakeSinks& make_sinks,
           const Wakeup& io_wakeup) noexcept {
    pthread_setname_np(pthread_self(), "worker");
    // The worker asks the time after each room, so one that is only overloaded is not taken for
    // stuck.
    const auto clock = [this] {
      const Time now = Time::clock::now();
      last_seen.store(now, std::memory_order_relaxed);
      return now;
    };
    Worker worker{channel,
                  {make_sinks(metrics), clock, thread_cpu_time},
                  [&] { return make_spare_thread(make_sinks(metrics)); },
                  limits,
                  metrics};
    while (true) {
      const bool is_last = stopping;
      if (is_last) worker.stop();
      const Time next = worker.run();
      if (is_last && worker.has_stopped()) return;
      if (!channel.reports.empty() || !channel.outgoing.empty()) io_wakeup.signal();
      wakeup.wait(std::min(next, clock() + kLongestSleep));
    }
  }

  Metrics metrics;
  WorkerChannel channel;
  Wakeup wakeup;
  std::atomic<bool> stopping{false};
  std::atomic<Time> last_seen{Time::clock::now()};
  std::future<void> ended;  ///< Its destructor joins the thread.
};

WorkerPool::WorkerPool(int count, const config::Limits& limits, const MakeSinks& make_sinks,
                       const Wakeup& io_wakeup) {
  while (std::ssize(threads_) < count) {
    Thread& thread =
        *threads_.emplace_back(std::make_unique<Thread>(limits, make_sinks, io_wakeup));
    channels_.push_back(&thread.channel);
    metrics_.push_back(&thread.metrics);
  }
}

WorkerPool::~WorkerPool() = default;

bool WorkerPool::stop(Time deadline) {
  for (const auto& thread : threads_) thread->stop();
  return std::ranges::all_of(threads_, [&](const auto& thread) {
    return thread->ended.wait_until(deadline) == std::future_status::ready;
  });
}

bool WorkerPool::responsive(Time now) const {
  return std::ranges::all_of(threads_, [&](const auto& thread) {
    return now - thread->last_seen.load() < kUnresponsiveAfter;
  });
}

}  // namespace sidestep::server
