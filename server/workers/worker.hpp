#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "server/line/line.hpp"
#include "server/rooms/room.hpp"
#include "server/workers/tick_schedule.hpp"

namespace sidestep::server {

/// Runs some rooms. It takes its clock and its sockets from outside and never sleeps, so a test can
/// drive it by hand. Everything that it is given must outlive it.
class Worker {
 public:
  Worker(Line& line, DatagramSink& datagrams, std::function<Time()> clock,
         const config::Limits& limits, Metrics& metrics);

  /// Reads what has arrived and runs the ticks that are due. Returns when the next one is.
  Time run();

  /// Null if the room is not here.
  [[nodiscard]] const Room* find(RoomId room) const;

 private:
  struct Running {
    Running(const OpenRoom& order, Workshop& workshop, Time now)
        : room{order, workshop},
          schedule{order.facts.world->data.tick_rate, now},
          due{schedule.next()} {}

    Room room;
    TickSchedule schedule;
    Time due;
    bool failed = false;  ///< It only waits for the I/O thread to close it.
  };
  struct Route {
    RoomId room{};
    Running* running = nullptr;
    Member* member = nullptr;
  };

  void read_line();
  void tick(RoomId id, Running& running, Time start);
  template <class Work>
  void guard(RoomId id, Running& running, Work work);

  void obey(OpenRoom& order);
  void obey(CloseRoom& order);
  void obey(Connect& order);
  void obey(HangUp& order);
  void obey(RemovePlayer& order);
  void obey(Pause& order);
  void obey(Refuse& order);
  void obey(AnnounceDrain& order);
  void obey(ReloadScript& order);
  Session* session_of(ConnectionId connection);
  void tell_of_drain(Session& session);

  Line* line_;
  DatagramSink* datagrams_;
  std::function<Time()> clock_;
  Workshop workshop_;
  std::map<RoomId, Running> rooms_;
  std::unordered_map<ConnectionId, Route> routes_;
  std::optional<Time> drain_deadline_;
};

}  // namespace sidestep::server
