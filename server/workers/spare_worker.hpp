#pragma once

#include <atomic>

#include "server/workers/room_runner.hpp"

namespace sidestep::server {

/// Runs one room on a thread of low priority, until it is no longer slowed or has closed. The I/O
/// thread knows nothing of it: the room's worker passes on its orders and datagrams, and only that
/// worker calls this.
class SpareWorker {
 public:
  /// `wake_worker` is called on the spare thread after each step.
  SpareWorker(std::string name, WorkerServices& services, std::unique_ptr<SpareThread> thread,
              const RoomRunner::Circumstances& circumstances, std::function<void()> wake_worker)
      : room_name{std::move(name)},
        runner{services, thread->context(), circumstances, nullptr},
        clock_{thread->context().clock},
        wake_worker_{std::move(wake_worker)},
        thread_{std::move(thread)} {
    channel.wake_worker = [this] { thread_->wake(); };
  }

  /// Throws std::system_error if there are no threads to be had.
  void start(Time now) {
    earliest_return_ = now + kShortestStay;
    thread_->start([this] { return step(); });
  }

  /// It finishes once it has obeyed the orders sent so far.
  void stop() {
    if (!stopping_.exchange(true)) thread_->wake();
  }

  /// It is finishing from its last step on, and has finished once its thread has ended.
  [[nodiscard]] bool is_finishing() const { return finishing_; }
  [[nodiscard]] bool has_finished() { return finishing_ && thread_->has_ended(); }
  /// How long its present step has taken.
  [[nodiscard]] Duration time_busy(Time now) const {
    return now - std::min(now, step_began_.load());
  }

  const std::string room_name;
  bool given_up = false;  ///< A step has taken so long that the room is being closed.
  WorkerChannel channel;
  RoomRunner runner;  ///< For before `start`, and after `has_finished`.

 private:
  // A room that opens here has this long to show what it costs.
  static constexpr std::chrono::seconds kShortestStay{2};

  std::optional<Time> step() {
    const Time began = clock_();
    step_began_ = began;
    const bool stopping = stopping_;
    channel.read(
        [this](Order& order) {
          runner.obey(order);
          return true;
        },
        [this](std::span<const QueuedPacket> packets) {
          for (const QueuedPacket& packet : packets) runner.receive(packet);
        });
    // A tick of this room could keep a stopping server waiting for seconds.
    const Time next = stopping ? runner.flush() : runner.run_ticks();
    const bool calm = runner.slowed().empty() && !runner.has_orphans() &&
                      (runner.rooms().empty() || began >= earliest_return_);
    const bool finished = (stopping || calm) && !runner.is_disconnecting();
    step_began_ = Time::max();
    finishing_ = finished;
    wake_worker_();
    return finished ? std::nullopt : std::optional{next};
  }

  std::function<Time()> clock_;
  std::function<void()> wake_worker_;
  Time earliest_return_;
  std::atomic<Time> step_began_{Time::max()};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> finishing_{false};
  std::unique_ptr<SpareThread> thread_;  ///< Last, so that it ends first.
};

}  // namespace sidestep::server
