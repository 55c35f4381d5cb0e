#pragma once

#include <atomic>

#include "server/workers/room_runner.hpp"

namespace sidestep::server {

/// Runs one room on a thread of low priority, until it is no longer slowed or has closed. The I/O
/// thread knows nothing of it: the room's worker passes on all that comes and goes, and only that
/// worker calls this.
class SpareWorker {
 public:
  /// `wake_worker` is called on the spare thread when there may be something to pass on.
  SpareWorker(std::string name, WorkerServices& services, std::unique_ptr<SpareThread> thread,
              const RoomRunner::Circumstances& circumstances, std::function<void()> wake_worker);

  /// Throws std::system_error if there are no threads to be had.
  void start(Time now);
  /// It finishes once it has obeyed the orders sent so far.
  void stop();

  /// False if some had to stay for lack of space.
  bool pass_packets_to(PacketQueue& outgoing);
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
  std::optional<Time> step();

  std::size_t largest_packet_bytes_;
  std::function<Time()> clock_;
  std::function<void()> wake_worker_;
  Time earliest_return_;
  std::atomic<Time> step_began_{Time::max()};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> finishing_{false};
  std::unique_ptr<SpareThread> thread_;  ///< Last, so that it ends first.
};

}  // namespace sidestep::server
