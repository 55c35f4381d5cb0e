#include "server/workers/room_runner.hpp"

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

// netcode's own client throws away the payloads that it has not read once it is disconnected.
constexpr std::chrono::milliseconds kTimeToReadNotice{200};
// Reading a smaller packet costs little more than timing it would.
constexpr std::size_t kLargePacketBytes = 256;
// Every room is told to reload at once, and only so much of that comes between ticks.
constexpr std::chrono::milliseconds kLongestReloading{5};
constexpr std::chrono::seconds kBehindAfter{2};
// Threads that read one socket get in each other's way, so helpers are called only for a long
// queue.
constexpr int kMostBatchesAlone = 24;

}  // namespace

// A room's state cannot be trusted after an exception, so nothing more runs in it.
template <class Work>
void RoomRunner::guard(RunningRoom& running, Work work) {
  if (running.failed) return;
  try {
    work();
  } catch (const std::exception& error) {
    const Room& room = running.room;
    log_error("room {} failed at tick {} (seed {}): {}", room.name(), room.tick(), room.seed(),
              error.what());
    running.failed = true;
    running.due = Time::max();
    services_->reports.post(RoomFailed{running.id});
  }
}

/// Calls `work(running, now)`, and charges the room for it.
template <class Work>
void RoomRunner::measure(RunningRoom& running, Work work) {
  const Time start = meter_.start();
  guard(running, [&] { work(running, start); });
  const auto [now, cost] = meter_.lap();
  charge(running, cost, start, now);
}

/// The same if the room is here, once it has any new script.
template <class Work>
void RoomRunner::work_in(RoomId room, Work work) {
  const auto found = rooms_.find(room);
  if (found == rooms_.end()) return;
  reload(*found->second);
  measure(*found->second, work);
}

void RoomRunner::charge(RunningRoom& running, Duration cost, Time start, Time now, int ticks) {
  if (long_work_ != nullptr && cost > kLongWork) {
    long_work_->push_back({running.id, running.world, now - start, now});
  }
  running.load.add(cost, ticks * circumstances_.shortest_period, now);
  if (running.load.is_slowed(now) == running.pace.slowed) return;
  running.pace.slowed = !running.pace.slowed;
  services_->reports.post(running.pace);
  if (running.pace.slowed) {
    services_->metrics.rooms_slowed.add();
    slowed_.insert(running.id);
    log_warning("room {} is slowed: it takes too much of its worker's time, {:.1f} ms at tick {}",
                running.room.name(), 1000 * to_seconds(cost), running.room.tick());
  } else {
    slowed_.erase(running.id);
    log_info("room {} is no longer slowed", running.room.name());
  }
}

void RoomRunner::obey(Order& order) {
  std::visit([this](auto& each) { obey(each); }, order);
}

void RoomRunner::collect() const {
  for (std::size_t transport = 0; transport < kTransportCount; ++transport) {
    PacketPort* const port = threads_.own.ports[transport].get();
    std::size_t left = port == nullptr ? 0 : port->batches_to_collect();
    bool more = true;
    for (int alone = 0; more && left > 0 && (alone < kMostBatchesAlone || !threads_.helpers);
         ++alone, --left) {
      more = port->collect();
    }
    if (!more || left == 0) continue;
    std::atomic<bool> is_empty{false};
    threads_.helpers->share(left, threads_.own, [&](std::size_t, const LinkOutputs& outputs) {
      if (!is_empty && !outputs.ports[transport]->collect()) is_empty = true;
    });
  }
}

bool RoomRunner::receive(const QueuedPacket& packet) {
  const auto found = routes_.find(packet.connection);
  if (found == routes_.end()) return false;
  const Route route = found->second;
  const auto read = [&](auto&&...) {
    route.running->room.receive(*route.member, packet.bytes, packet.time);
  };
  if (packet.bytes.size() < kLargePacketBytes) {
    guard(*route.running, read);
  } else {
    work_in(route.running->id, read);
  }
  return true;
}

Time RoomRunner::run_ticks() {
  Time now = thread_.clock();
  Time next = Time::max();
  const std::size_t slowed_before = slowed_.size();
  Duration reloading{};
  const auto may_go_on = [&] {
    return (long_work_ == nullptr || long_work_->empty()) && slowed_.size() <= slowed_before;
  };
  for (const auto& [id, running] : rooms_) {
    if (running->reload && reloading < kLongestReloading && may_go_on()) {
      reload(*running);
      const Time before = std::exchange(now, thread_.clock());
      reloading += now - before;
    }
    if (running->due <= now && may_go_on()) {
      tick(*running);
      now = thread_.clock();
    }
    next = std::min(next, running->reload ? now : running->due);
  }
  return std::min(next, flush());
}

Time RoomRunner::flush() {
  while (!leaving_.empty() && leaving_.front().first <= thread_.clock()) {
    leaving_.front().second->disconnect(threads_.own);
    leaving_.pop_front();
  }
  threads_.own.flush();
  return leaving_.empty() ? Time::max() : leaving_.front().first;
}

void RoomRunner::tick(RunningRoom& running) {
  Metrics& metrics = services_->metrics;
  const Time start = meter_.start();
  metrics.tick_lateness.observe(start - running.due);
  const TickSchedule::Due due = running.schedule.take(start);
  running.due = running.schedule.next();
  guard(running, [&] {
    running.polled.read(running.room, threads_, start);
    const auto [has_read, reading_cost] = meter_.lap();
    // To catch up with slow ticks would only put the room further behind.
    int ticks = 0;
    do {
      running.room.simulate(start);
    } while (++ticks < due.ticks && thread_.clock() - start < running.period);
    const auto [simulated, ticks_cost] = meter_.lap();
    running.room.publish(threads_, simulated);
    const auto [published, snapshots_cost] = meter_.lap();
    metrics.ticks.add(ticks);
    metrics.ticks_dropped.add(due.dropped + due.ticks - ticks);
    if (!running.polled.empty()) metrics.receive_phase.observe(has_read - start);
    metrics.simulate_phase.observe(simulated - has_read);
    metrics.snapshot_phase.observe(published - simulated);
    metrics.tick_overruns.add(ticks - 1 + (published > running.due ? 1 : 0));
    running.load.add_ticks(ticks_cost, ticks * running.period, published);
    charge(running, ticks_cost + cost_to_a_worker(running, reading_cost + snapshots_cost), start,
           published, ticks);
    judge_pace(running, published);
  });
}

// A spare thread has no helpers. Judged by what it costs there, a room that needs them would never
// come back.
Duration RoomRunner::cost_to_a_worker(const RunningRoom& running, Duration shareable) const {
  const bool would_share =
      threads_.helpers == nullptr && running.connections.size() >= RoomThreads::kFewestShared;
  return would_share ? shareable / (1 + circumstances_.helper_count) : shareable;
}

void RoomRunner::judge_pace(RunningRoom& running, Time now) {
  const Duration time_behind = running.load.time_behind(now);
  if (running.pace.behind != (time_behind >= kBehindAfter)) {
    running.pace.behind = !running.pace.behind;
    services_->reports.post(running.pace);
  }
  const double most_seconds = services_->limits.overrun_seconds;
  if (time_behind < from_seconds(most_seconds)) return;
  log_error("room {} is closed: its ticks have overrun for limits.overrun_seconds ({})",
            running.room.name(), most_seconds);
  running.due = Time::max();
  services_->reports.post(could_not_keep_up(running.id));
}

// It happens once, so it says nothing of the room's share of the worker.
void RoomRunner::reload(RunningRoom& running) {
  if (!running.reload) return;
  const ReloadScript order = *std::exchange(running.reload, std::nullopt);
  measure(running, [&](auto&&...) { running.room.reload(order.script); });
  (void)running.load.take_recent_cost();
}

void RoomRunner::adopt(std::unique_ptr<RunningRoom> running) {
  for (const auto& [connection, member] : running->connections) {
    routes_[connection] = {running.get(), member};
  }
  if (running->pace.slowed) slowed_.insert(running->id);
  circumstances_.shortest_period = std::min(circumstances_.shortest_period, running->period);
  const RoomId id = running->id;
  rooms_[id] = std::move(running);
}

// Whatever it has sent must have left before another thread sends more.
std::unique_ptr<RunningRoom> RoomRunner::release(RoomId room) {
  threads_.own.flush();
  std::unique_ptr<RunningRoom> running = std::move(rooms_.extract(room).mapped());
  for (const auto& [connection, member] : running->connections) routes_.erase(connection);
  slowed_.erase(room);
  return running;
}

void RoomRunner::obey(OpenRoom& order) {
  const Time start = meter_.start();
  try {
    adopt(std::make_unique<RunningRoom>(order, *services_, start));
  } catch (const std::exception& error) {
    log_error("room {} failed to open (seed {}): {}", order.facts.name, order.facts.seed,
              error.what());
    services_->reports.post(RoomFailed{order.room});
  }
}

void RoomRunner::obey(AskToJoin& order) {
  work_in(order.room, [&](RunningRoom& running, Time /*now*/) {
    services_->reports.post(
        JoinAnswered{order.profile.id, running.room.ask_to_join(order.profile)});
  });
}

void RoomRunner::obey(ConfirmRoom& order) {
  work_in(order.room, [](RunningRoom& running, Time /*now*/) { running.room.confirm(); });
}

// Even the repeat of a command waits for the store, since the first may not be committed yet.
void RoomRunner::obey(RunCommand& order) {
  std::optional<Refusal> at_once{{Cause::kRoomUnavailable, RoomFailed{}.message}};
  work_in(order.room, [&](RunningRoom& running, Time /*now*/) {
    CommandAnswer answer = running.room.command(order.command);
    const auto* refusal = std::get_if<Refusal>(&answer);
    if (refusal != nullptr && refusal->cause != Cause::kCommandFailed) {
      at_once = *refusal;
      return;
    }
    at_once.reset();
    running.room.let_out(CommandAnswered{order.id, std::move(answer)});
  });
  if (at_once) services_->reports.post(CommandAnswered{order.id, *at_once});
}

void RoomRunner::obey(CloseRoom& order) {
  if (rooms_.contains(order.room)) {
    const std::unique_ptr<RunningRoom> running = release(order.room);
    guard(*running, [&] {
      running->polled.read(running->room, threads_, thread_.clock());
      running->room.wind_up(thread_.clock());
    });
    running->room.close(order.reason, order.saved);
    for (const auto& [connection, member] : running->connections) {
      orphans_[connection] = member->session->take_link();
    }
  }
  services_->reports.post(RoomEnded{order.room});
}

// The I/O thread closes a player's connection before it drops or removes them, so no route outlives
// its session.
void RoomRunner::obey(DropPlayer& order) {
  work_in(order.room, [&](RunningRoom& running, Time /*now*/) { running.room.drop(order.player); });
}

void RoomRunner::obey(RemovePlayer& order) {
  work_in(order.room, [&](RunningRoom& running, Time now) {
    running.room.remove(order.player, order.reason, now);
  });
}

void RoomRunner::obey(AdmitAbsent& order) {
  work_in(order.room,
          [&](RunningRoom& running, Time /*now*/) { running.room.admit_absent(order.profile); });
}

void RoomRunner::obey(MovePlayer& order) {
  work_in(order.room, [&](RunningRoom& running, Time now) {
    running.room.move_out(order.player, order.arrival, now);
  });
}

void RoomRunner::obey(RefuseTransfer& order) {
  work_in(order.room, [&](RunningRoom& running, Time /*now*/) {
    running.room.refuse_transfer(
        order.player, {std::string{code_of(order.refusal.cause)}, order.refusal.message});
  });
}

void RoomRunner::obey(Connect& order) {
  work_in(order.room, [&](RunningRoom& running, Time now) {
    order.link->open(threads_.own);
    Member& member = running.room.connect(order.profile, order.connection, std::move(order.link));
    running.connections[order.connection] = &member;
    routes_[order.connection] = {&running, &member};
    if (member.session->link().is_polled()) running.polled.add(order.connection, member, now);
    if (circumstances_.drain_deadline) tell_of_drain(*member.session);
  });
}

void RoomRunner::obey(CloseConnection& order) {
  std::unique_ptr<ClientLink> link;
  if (const auto route = routes_.find(order.connection); route != routes_.end()) {
    RunningRoom* const running = route->second.running;
    Member* const member = route->second.member;
    routes_.erase(route);
    running->connections.erase(order.connection);
    if (member->session->link().is_polled()) {
      guard(*running, [&] {
        running->polled.remove(order.connection, running->room, threads_.own, thread_.clock());
      });
    }
    link = member->session->take_link();
    member->session.reset();
  } else if (const auto orphan = orphans_.extract(order.connection)) {
    link = std::move(orphan.mapped());
  }
  if (link && order.notice && link->send_notice(*order.notice, threads_.own)) {
    leaving_.emplace_back(thread_.clock() + kTimeToReadNotice, std::move(link));
  }
}

void RoomRunner::obey(Refuse& order) {
  Session* session = session_of(order.connection);
  if (session != nullptr) session->refuse(order.refusal, thread_.clock());
}

void RoomRunner::obey(AnnounceDrain& order) {
  circumstances_.drain_deadline = order.deadline;
  for (const auto& [id, running] : rooms_) running->room.note("a drain began");
  for (const auto& [connection, route] : routes_) tell_of_drain(*route.member->session);
}

void RoomRunner::obey(ReloadScript& order) {
  const auto found = rooms_.find(order.room);
  if (found != rooms_.end()) found->second->reload = std::move(order);
}

Session* RoomRunner::session_of(ConnectionId connection) {
  const auto found = routes_.find(connection);
  return found == routes_.end() ? nullptr : &*found->second.member->session;
}

void RoomRunner::tell_of_drain(Session& session) const {
  const auto left =
      std::chrono::ceil<std::chrono::seconds>(*circumstances_.drain_deadline - thread_.clock());
  session.tell(
      draining_message(static_cast<std::uint32_t>(std::max<std::int64_t>(left.count(), 0))));
}

}  // namespace sidestep::server
