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
  Thread(const config::Limits& limits, const MakePorts& make_ports, Helpers* helpers,
         const Wakeup& io_wakeup) {
    channel.wake_worker = [this] { wakeup.signal(); };
    ended = std::async(std::launch::async, [&, make_ports, helpers, this] {
      run(limits, make_ports, helpers, io_wakeup);
    });
  }
  ~Thread() { stop(); }

  void stop() {
    stopping = true;
    wakeup.signal();
  }

  void run(const config::Limits& limits, const MakePorts& make_ports, Helpers* helpers,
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
                  {make_ports(metrics), clock, thread_cpu_time, helpers},
                  [&] { return make_spare_thread(make_ports(metrics)); },
                  limits,
                  metrics};
    while (true) {
      const bool is_last = stopping;
      if (is_last) worker.stop();
      const Time next = worker.run();
      if (is_last && worker.has_stopped()) return;
      if (!channel.reports.empty()) io_wakeup.signal();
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

WorkerPool::WorkerPool(int count, int helper_count, const config::Limits& limits,
                       const MakePorts& make_ports, const Wakeup& io_wakeup)
    : helpers_{helper_count, make_ports} {
  for (const Metrics& metrics : helpers_.metrics()) metrics_.push_back(&metrics);
  Helpers* const helpers = helper_count > 0 ? &helpers_ : nullptr;
  while (std::ssize(threads_) < count) {
    Thread& thread =
        *threads_.emplace_back(std::make_unique<Thread>(limits, make_ports, helpers, io_wakeup));
    channels_.push_back(&thread.channel);
    metrics_.push_back(&thread.metrics);
  }
}

// Any worker may queue datagrams in any other's channel, so all end before the first is destroyed.
WorkerPool::~WorkerPool() {
  for (const auto& thread : threads_) thread->stop();
  for (const auto& thread : threads_) thread->ended.wait();
}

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
