#include "server/workers/worker_thread.hpp"

#include <pthread.h>

#include "server/core/this_thread.hpp"
#include "server/workers/threads.hpp"
#include "server/workers/worker.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kLongestSleep{500};
constexpr std::chrono::seconds kUnresponsiveAfter{3};

}  // namespace

WorkerThread::WorkerThread(const UdpSocket& socket, const Wakeup& io_wakeup,
                           const config::Limits& limits)
    : channel_{limits}, last_seen_{std::chrono::steady_clock::now()} {
  channel_.wake_worker = [this] { wakeup_.signal(); };
  thread_ = std::async(std::launch::async, [&, this] { run(socket, io_wakeup, limits); });
}

void WorkerThread::stop() {
  stopping_ = true;
  wakeup_.signal();
}

bool WorkerThread::await_end(Time deadline) const {
  return thread_.wait_until(deadline) == std::future_status::ready;
}

bool WorkerThread::responsive(Time now) const {
  return now - last_seen_.load() < kUnresponsiveAfter;
}

void WorkerThread::run(const UdpSocket& socket, const Wakeup& io_wakeup,
                       const config::Limits& limits) noexcept {
  pthread_setname_np(pthread_self(), "worker");
  // The worker asks the time after each room, so one that is only overloaded is not taken for
  // stuck.
  const auto clock = [this] {
    const Time now = std::chrono::steady_clock::now();
    last_seen_.store(now, std::memory_order_relaxed);
    return now;
  };
  SendBatch datagrams{socket, metrics_};
  Worker worker{channel_,
                {&datagrams, clock, thread_cpu_time},
                [&] { return make_spare_thread(socket, metrics_); },
                limits,
                metrics_};
  while (true) {
    const bool stopping = stopping_;
    if (stopping) worker.stop();
    const Time next = worker.run();
    if (stopping && worker.has_stopped()) return;
    if (!channel_.reports.empty() || !channel_.frames.empty()) io_wakeup.signal();
    wakeup_.wait(std::min(next, clock() + kLongestSleep));
  }
}

}  // namespace sidestep::server
