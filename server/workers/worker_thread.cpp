#include "server/workers/worker_thread.hpp"

#include <pthread.h>

#include "server/system/this_thread.hpp"
#include "server/workers/threads.hpp"
#include "server/workers/worker.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kLongestSleep{500};
constexpr std::chrono::seconds kUnresponsiveAfter{3};

}  // namespace

WorkerThread::WorkerThread(const UdpSocket& socket, const Doorbell& io_bell,
                           const config::Limits& limits)
    : line_{limits}, last_seen_{std::chrono::steady_clock::now()} {
  line_.wake_worker = [this] { bell_.ring(); };
  thread_ = std::async(std::launch::async, [&, this] { run(socket, io_bell, limits); });
}

void WorkerThread::stop() {
  stopping_ = true;
  bell_.ring();
}

bool WorkerThread::await_end(Time deadline) const {
  return thread_.wait_until(deadline) == std::future_status::ready;
}

bool WorkerThread::responsive(Time now) const {
  return now - last_seen_.load() < kUnresponsiveAfter;
}

void WorkerThread::run(const UdpSocket& socket, const Doorbell& io_bell,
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
  Worker worker{line_,
                {&datagrams, clock, thread_cpu_time},
                [&] { return make_spare_thread(socket, metrics_); },
                limits,
                metrics_};
  while (true) {
    const bool stopping = stopping_;
    if (stopping) worker.stop();
    const Time next = worker.run();
    if (stopping && worker.has_stopped()) return;
    if (!line_.reports.empty() || !line_.frames.empty()) io_bell.ring();
    bell_.wait(std::min(next, clock() + kLongestSleep));
  }
}

}  // namespace sidestep::server
