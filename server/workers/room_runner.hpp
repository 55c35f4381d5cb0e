#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <set>

#include "server/workers/polled_links.hpp"
#include "server/workers/room_load.hpp"
#include "server/workers/tick_schedule.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {

/// A room with all that must go with it from one thread to another.
struct RunningRoom {
  RunningRoom(const OpenRoom& order, WorkerServices& services, Time now)
      : id{order.room},
        world{order.facts.world->settings.name},
        room{order.room, order.facts, order.origin, order.keeping, services},
        period{Duration{std::chrono::seconds{1}} / order.facts.world->data.tick_rate},
        schedule{order.facts.world->data.tick_rate, now},
        polled{services} {}

  RoomId id;
  std::string world;
  Room room;
  Duration period;
  TickSchedule schedule;
  Time due = schedule.next();
  RoomLoad load;
  RoomPace pace{id};    ///< As the I/O thread was told.
  bool failed = false;  ///< It only waits for the I/O thread to close it.
  std::map<ConnectionId, Member*> connections;
  PolledLinks polled;
  std::optional<ReloadScript> reload;  ///< It waits for its turn.
};

/// Work that the neighbours notice.
inline constexpr std::chrono::milliseconds kLongWork{50};

inline RoomFailed could_not_keep_up(RoomId room) { return {room, "the room could not keep up"}; }

/// Runs some rooms on one thread, and measures what each costs. It never sleeps. Everything that
/// it is given by reference must outlive it.
class RoomRunner {
 public:
  /// What a spare thread's runner takes over from its worker's.
  struct Circumstances {
    Duration shortest_period = Duration::max();  ///< Of all the rooms that there have been.
    std::optional<Time> drain_deadline;
    int helper_count = 0;  ///< That the worker has.
  };

  struct LongWork {
    RoomId room{};
    std::string world;
    Duration length;  ///< By the clock, which on a busy machine is more than its cost.
    Time ended;
  };

  /// Long work is added to `long_work`, for its owner to clear. That is null where a room has no
  /// neighbours to hold up.
  RoomRunner(WorkerServices& services, ThreadContext thread, Circumstances circumstances,
             std::vector<LongWork>* long_work)
      : services_{&services},
        thread_{std::move(thread)},
        threads_{{thread_.ports, &services.metrics}, thread_.helpers},
        circumstances_{circumstances},
        long_work_{long_work} {
    if (thread_.helpers != nullptr) circumstances_.helper_count = thread_.helpers->count();
  }
  RoomRunner(const RoomRunner&) = delete;
  RoomRunner& operator=(const RoomRunner&) = delete;

  void obey(Order& order);
  /// For just before ticks: has the packets that wait in shared sockets queued for their workers.
  void collect() const;
  /// For just before they are received. Their sessions have left the cache since the last tick.
  [[gnu::always_inline]] void prefetch(std::span<const QueuedPacket> packets) const {
    // First the sessions, and then what they point to.
    for (const bool has_sessions : {false, true}) {
      for (const QueuedPacket& packet : packets) {
        const auto found = routes_.find(packet.connection);
        if (found == routes_.end()) continue;
        const std::optional<Session>& session = found->second.member->session;
        has_sessions ? session->prefetch_to_receive() : sim::prefetch(&session, sizeof session);
      }
    }
  }
  /// False if the connection is not here.
  bool receive(const QueuedPacket& packet);
  /// Runs the ticks that are due, but no more while there is long work or once a room is slowed,
  /// and flushes. Both return when there is next work.
  Time run_ticks();
  /// Disconnects those whose time has come, and sends all that waits.
  Time flush();

  void adopt(std::unique_ptr<RunningRoom> running);
  [[nodiscard]] std::unique_ptr<RunningRoom> release(RoomId room);

  [[nodiscard]] const std::map<RoomId, std::unique_ptr<RunningRoom>>& rooms() const {
    return rooms_;
  }
  /// Those of them that are slowed.
  [[nodiscard]] const std::set<RoomId>& slowed() const { return slowed_; }
  /// Whether any client has been told a disconnect notice, and is yet to be disconnected.
  [[nodiscard]] bool is_disconnecting() const { return !leaving_.empty(); }
  /// Whether any connection has outlived its room.
  [[nodiscard]] bool has_orphans() const { return !orphans_.empty(); }
  [[nodiscard]] const Circumstances& circumstances() const { return circumstances_; }

 private:
  struct Route {
    RunningRoom* running = nullptr;
    Member* member = nullptr;
  };

  void tick(RunningRoom& running);
  template <class Work>
  void guard(RunningRoom& running, Work work);
  template <class Work>
  void measure(RunningRoom& running, Work work);
  template <class Work>
  void work_in(RoomId room, Work work);
  void charge(RunningRoom& running, Duration cost, Time start, Time now, int ticks = 1);
  [[nodiscard]] Duration cost_to_a_worker(const RunningRoom& running, Duration shareable) const;
  void judge_pace(RunningRoom& running, Time now);
  void reload(RunningRoom& running);

  void obey(OpenRoom& order);
  void obey(AskToJoin& order);
  void obey(ConfirmRoom& order);
  void obey(RunCommand& order);
  void obey(CloseRoom& order);
  void obey(Connect& order);
  void obey(CloseConnection& order);
  void obey(DropPlayer& order);
  void obey(RemovePlayer& order);
  void obey(AdmitAbsent& order);
  void obey(MovePlayer& order);
  void obey(RefuseTransfer& order);
  void obey(Refuse& order);
  void obey(AnnounceDrain& order);
  void obey(ReloadScript& order);
  Session* session_of(ConnectionId connection);
  void tell_of_drain(Session& session) const;

  WorkerServices* services_;
  ThreadContext thread_;
  RoomThreads threads_;
  Circumstances circumstances_;
  CostMeter meter_{thread_};
  std::map<RoomId, std::unique_ptr<RunningRoom>> rooms_;
  std::set<RoomId> slowed_;
  std::vector<LongWork>* long_work_;
  boost::unordered_flat_map<ConnectionId, Route> routes_;
  std::map<ConnectionId, std::unique_ptr<ClientLink>> orphans_;
  /// With when to disconnect each.
  std::list<std::pair<Time, std::unique_ptr<ClientLink>>> leaving_;
};

}  // namespace sidestep::server
