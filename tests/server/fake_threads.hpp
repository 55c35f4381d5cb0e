#pragma once

#include <list>

#include "server/workers/thread_context.hpp"

namespace sidestep::server {

/// A worker's thread and its spare ones, each with a core of its own, all turned by hand. Work
/// takes no time unless `work_done` says so, and a thread that is still at work misses its turns.
class FakeThreads {
 public:
  FakeThreads(const Time& now, PacketPorts ports) : now_{&now}, ports_{std::move(ports)} {}

  [[nodiscard]] ThreadContext worker_context(Helpers* helpers) {
    ThreadContext context = context_of(worker_);
    context.helpers = helpers;
    return context;
  }
  [[nodiscard]] std::unique_ptr<SpareThread> make_spare();

  void turn_worker(const std::function<void()>& work) { turn(worker_, work); }
  void turn_spares();
  [[nodiscard]] std::size_t spare_count() const { return spares_.size(); }

  /// How much there has been on all threads together, by some count that the test keeps.
  std::function<Duration()> work_done = [] { return Duration{}; };
  bool has_threads = true;

 private:
  struct Timeline {
    Duration cpu_time{};
    Time busy_until;
  };
  class Spare;

  ThreadContext context_of(const Timeline& timeline);
  void turn(Timeline& timeline, const std::function<void()>& work);

  const Time* now_;
  PacketPorts ports_;
  Duration done_before_turn_{};
  Timeline worker_;
  std::list<Spare*> spares_;
};

}  // namespace sidestep::server
