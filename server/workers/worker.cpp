#include "server/workers/worker.hpp"

#include "server/log/log.hpp"
#include "server/sessions/udp_link.hpp"
#include "server/sessions/websocket_link.hpp"

namespace sidestep::server {

Worker::Worker(Line& line, DatagramSink& datagrams, std::function<Time()> clock,
               const config::Limits& limits, Metrics& metrics)
    : line_{&line},
      datagrams_{&datagrams},
      clock_{std::move(clock)},
      workshop_{limits, metrics, line.reports} {}

// A room's state cannot be trusted after an exception, so nothing more runs in it.
template <class Work>
void Worker::guard(RoomId id, Running& running, Work work) {
  if (running.failed) return;
  try {
    work();
  } catch (const std::exception& error) {
    const Room& room = running.room;
    log_error("room {} failed at tick {} (seed {}): {}", room.name(), room.tick(), room.seed(),
              error.what());
    running.failed = true;
    running.due = Time::max();
    line_->reports.post(RoomFailed{id});
  }
}

Time Worker::run() {
  const Time woke = clock_();
  read_line();
  Time now = clock_();
  workshop_.metrics.receive_phase.observe(now - woke);

  Time next = Time::max();
  for (auto& [id, running] : rooms_) {
    if (running.due <= now) {
      tick(id, running, now);
      now = clock_();
    }
    next = std::min(next, running.due);
  }
  datagrams_->flush();
  return next;
}

void Worker::read_line() {
  const auto obey_any = [this](Order& order) {
    std::visit([this](auto& each) { obey(each); }, order);
  };
  line_->read(obey_any, [this](const QueuedPacket& packet) {
    const auto found = routes_.find(packet.connection);
    if (found == routes_.end()) return;
    const Route& route = found->second;
    guard(route.room, *route.running,
          [&] { route.running->room.receive(*route.member, packet.bytes, packet.time); });
  });
}

void Worker::tick(RoomId id, Running& running, Time start) {
  Metrics& metrics = workshop_.metrics;
  metrics.tick_lateness.observe(start - running.due);
  const TickSchedule::Due due = running.schedule.take(start);
  running.due = running.schedule.next();
  metrics.ticks.add(due.ticks);
  metrics.ticks_dropped.add(due.dropped);
  guard(id, running, [&] {
    for (int count = 0; count < due.ticks; ++count) running.room.simulate();
    const Time simulated = clock_();
    running.room.publish(simulated);
    const Time published = clock_();
    metrics.simulate_phase.observe(simulated - start);
    metrics.snapshot_phase.observe(published - simulated);
    metrics.tick_overruns.add(due.ticks - 1 + (published > running.due ? 1 : 0));
  });
}

const Room* Worker::find(RoomId room) const {
  const auto found = rooms_.find(room);
  return found == rooms_.end() ? nullptr : &found->second.room;
}

void Worker::obey(OpenRoom& order) {
  try {
    rooms_.try_emplace(order.room, order, workshop_, clock_());
  } catch (const std::exception& error) {
    log_error("room {} failed to open (seed {}): {}", order.facts.name, order.facts.seed,
              error.what());
    line_->reports.post(RoomFailed{order.room});
  }
}

// The I/O thread hangs up on a player before it removes them or closes their room, so no route
// outlives what it points to.
void Worker::obey(CloseRoom& order) {
  const auto found = rooms_.find(order.room);
  if (found == rooms_.end()) return;
  Room& room = found->second.room;
  guard(order.room, found->second, [&] { room.wind_up(); });
  room.close(order.reason, order.saved);
  rooms_.erase(found);
}

void Worker::obey(RemovePlayer& order) {
  const auto found = rooms_.find(order.room);
  if (found == rooms_.end()) return;
  guard(order.room, found->second, [&] { found->second.room.remove(order.player, order.reason); });
}

void Worker::obey(Connect& order) {
  const auto found = rooms_.find(order.room);
  if (found == rooms_.end()) return;
  Running& running = found->second;
  guard(order.room, running, [&] {
    std::unique_ptr<Link> link;
    if (order.udp) {
      link = std::make_unique<UdpLink>(std::move(*order.udp), *datagrams_, workshop_.limits,
                                       workshop_.metrics);
    } else {
      link = std::make_unique<WebSocketLink>(order.connection, line_->frames, workshop_.limits,
                                             workshop_.metrics);
    }
    Member& member = running.room.connect(order.profile, order.connection, std::move(link));
    routes_[order.connection] = {order.room, &running, &member};
    if (drain_deadline_) tell_of_drain(*member.session);
  });
}

void Worker::obey(HangUp& order) {
  const auto route = routes_.extract(order.connection);
  if (!route) return;
  std::optional<Session>& session = route.mapped().member->session;
  if (order.farewell) session->link().say_farewell(*order.farewell);
  session.reset();
}

void Worker::obey(Pause& order) {
  if (Session* session = session_of(order.connection)) session->link().pause(order.paused);
}

void Worker::obey(Refuse& order) {
  if (Session* session = session_of(order.connection)) session->refuse(order.refusal, clock_());
}

void Worker::obey(AnnounceDrain& order) {
  drain_deadline_ = order.deadline;
  for (auto& [id, running] : rooms_) running.room.note("a drain began");
  for (const auto& [connection, route] : routes_) tell_of_drain(*route.member->session);
}

void Worker::obey(ReloadScript& order) {
  const auto found = rooms_.find(order.room);
  if (found == rooms_.end()) return;
  guard(order.room, found->second, [&] { found->second.room.reload(std::move(order.script)); });
}

Session* Worker::session_of(ConnectionId connection) {
  const auto found = routes_.find(connection);
  return found == routes_.end() ? nullptr : &*found->second.member->session;
}

void Worker::tell_of_drain(Session& session) {
  const auto left = std::chrono::ceil<std::chrono::seconds>(*drain_deadline_ - clock_());
  v1::ServerMessage message;
  message.mutable_draining()->set_seconds_left(
      static_cast<std::uint32_t>(std::max<std::int64_t>(left.count(), 0)));
  session.tell(message.SerializeAsString());
}

}  // namespace sidestep::server
