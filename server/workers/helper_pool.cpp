#include "server/workers/helper_pool.hpp"

#include <pthread.h>

#include <exception>

namespace sidestep::server {

struct HelperPool::Job {
  /// Gives what a part threw, if one did.
  std::exception_ptr take_parts(const LinkOutputs& outputs) {
    std::exception_ptr thrown;
    try {
      for (std::size_t part = next_part++; part < parts; part = next_part++) work(part, outputs);
    } catch (...) {
      thrown = std::current_exception();
    }
    outputs.flush();
    return thrown;
  }

  const Work& work;
  std::size_t parts;
  std::atomic<std::size_t> next_part{0};
  // Under the pool's mutex.
  int helpers = 0;
  std::exception_ptr failure;
};

HelperPool::HelperPool(int count, const MakePorts& make_ports) : metrics_(count) {
  for (Metrics& metrics : metrics_) {
    threads_.emplace_back([this, make_ports, &metrics](const std::stop_token& stop) {
      pthread_setname_np(pthread_self(), "helper");
      help(stop, {make_ports(metrics), &metrics});
    });
  }
}

void HelperPool::share(std::size_t parts, const LinkOutputs& own, const Work& work) {
  // Whatever this thread holds back for a client must leave before a helper sends them more.
  own.flush();
  Job job{work, parts};
  std::unique_lock lock{mutex_};
  jobs_.push_back(&job);
  lock.unlock();
  // Waking a helper is worth it only for several parts.
  constexpr std::size_t kPartsForEachThread = 4;
  for (std::size_t woken = 0; woken < threads_.size() && woken + 1 < parts / kPartsForEachThread;
       ++woken) {
    job_came_.notify_one();
  }
  const std::exception_ptr thrown = job.take_parts(own);

  lock.lock();
  std::erase(jobs_, &job);
  helper_left_.wait(lock, [&] { return job.helpers == 0; });
  if (thrown || job.failure) std::rethrow_exception(thrown ? thrown : job.failure);
}

void HelperPool::help(const std::stop_token& stop, const LinkOutputs& outputs) {
  std::unique_lock lock{mutex_};
  while (job_came_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    Job& job = *jobs_.front();
    ++job.helpers;
    lock.unlock();
    std::exception_ptr thrown = job.take_parts(outputs);
    lock.lock();
    if (thrown) job.failure = std::move(thrown);
    std::erase(jobs_, &job);
    if (--job.helpers == 0) helper_left_.notify_all();
  }
}

}  // namespace sidestep::server
