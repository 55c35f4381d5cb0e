#pragma once

#include <map>
#include <unordered_map>

#include "server/workers/spare_worker.hpp"

namespace sidestep::server {

/// Runs the rooms of one channel, and keeps any of them from holding up the others. A tick cannot
/// be interrupted, so a room that is slowed goes to a spare thread until it is calm again.
///
/// It takes its clocks, sockets and threads from outside and never sleeps, so a test can drive it
/// by hand. Everything that it is given by reference must outlive it.
class Worker {
 public:
  Worker(WorkerChannel& channel, const ThreadContext& thread, MakeSpareThread make_spare_thread,
         const config::Limits& limits, Metrics& metrics)
      : channel_{&channel},
        thread_{thread},
        make_spare_thread_{std::move(make_spare_thread)},
        services_{limits, metrics, channel.reports},
        runner_{services_, thread, {}, &long_work_} {}
  ~Worker();

  /// Reads what has arrived and runs the ticks that are due. Returns when it next has work.
  Time run();

  /// No more orders will come, and no more ticks are run. Go on calling `run` until `has_stopped`.
  void stop() { stopping_ = true; }
  [[nodiscard]] bool has_stopped() const { return spares_.empty() && !runner_.is_disconnecting(); }

  /// Null if the room is not here. Only for tests that run spare threads by hand.
  [[nodiscard]] const Room* find(RoomId room) const;

 private:
  struct WorldRecord {
    /// Until then its rooms open on spare threads, since one of them has held the others up.
    Time suspect_until;
    /// Long pieces of work that came one after another.
    Duration streak{};
    Time streak_ended;
    RoomId streak_ended_by{};
  };
  struct SpareRoute {
    RoomId room{};
    QueueUsage usage;
  };

  /// False if it stopped for the time.
  bool read(WorkerChannel& channel, Time until = Time::max());
  void obey(Order& order);
  void receive(const QueuedPacket& packet);
  [[nodiscard]] SpareWorker* spare_for(const Order& order);
  void open(Order& order);

  void slow_the_costliest(Time now);
  void move_slowed_rooms();
  void judge_world_by(const RoomRunner::LongWork& work);
  /// These two give false, with all as it was, if no thread is to be had.
  bool move_to_spare(const RunningRoom& running);
  bool start_spare(RoomId room, const std::string& name,
                   const std::function<void(SpareWorker&)>& load);
  /// False if it must soon be called again.
  bool tend_spares(Time now);
  void take_back(RoomId room);

  WorkerChannel* channel_;
  ThreadContext thread_;
  MakeSpareThread make_spare_thread_;
  WorkerServices services_;
  std::vector<RoomRunner::LongWork> long_work_;
  RoomRunner runner_;
  std::map<RoomId, SpareWorker> spares_;
  std::unordered_map<ConnectionId, SpareRoute> spare_routes_;
  std::map<std::string, WorldRecord> worlds_;
  Time ticks_due_;
  Time no_threads_until_;
  Time window_began_;
  Duration busy_in_window_{};
  bool stopping_ = false;
};

}  // namespace sidestep::server
