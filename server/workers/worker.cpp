#include "server/workers/worker.hpp"

#include <algorithm>

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::minutes kWorldSuspectFor{10};
// However many orders wait, ticks get their turn after this.
constexpr std::chrono::milliseconds kLongestReading{15};
// Short of this, a room that is alone keeps its worker, and so its priority.
constexpr std::chrono::milliseconds kStall{250};
constexpr std::chrono::milliseconds kLoadWindow{250};
constexpr std::chrono::milliseconds kTendingRetry{2};
constexpr std::chrono::seconds kThreadRetry{10};

}  // namespace

Worker::~Worker() {
  for (auto& [room, spare] : spares_) spare.stop();
}

Time Worker::run() {
  const Time woke = thread_.clock();
  const bool tended = tend_spares(woke);
  if (woke >= ticks_due_ && !stopping_) runner_.collect();
  const bool has_read = read(*channel_, stopping_ ? Time::max() : woke + kLongestReading);
  services_.metrics.receive_phase.observe(thread_.clock() - woke);
  if (stopping_) {
    for (auto& [room, spare] : spares_) spare.stop();
  }
  const Time next = stopping_ ? runner_.flush() : runner_.run_ticks();
  ticks_due_ = spares_.empty() ? next : Time{};

  const Time now = thread_.clock();
  busy_in_window_ += now - woke;
  if (now - window_began_ >= kLoadWindow) slow_the_costliest(now);
  move_slowed_rooms();
  if (!has_read) return now;
  return tended ? next : std::min(next, now + kTendingRetry);
}

const Room* Worker::find(RoomId room) const {
  const auto spare = spares_.find(room);
  const auto& rooms = spare == spares_.end() ? runner_.rooms() : spare->second.runner.rooms();
  const auto found = rooms.find(room);
  return found == rooms.end() ? nullptr : &found->second->room;
}

bool Worker::read(WorkerChannel& channel, Time until) {
  const auto obey_in_time = [&](Order& order) {
    obey(order);
    return thread_.clock() < until;
  };
  return channel.read(obey_in_time, [this](std::span<const QueuedPacket> packets) {
    runner_.prefetch(packets);
    for (const QueuedPacket& packet : packets) receive(packet);
  });
}

void Worker::obey(Order& order) {
  if (SpareWorker* spare = spare_for(order)) {
    if (const auto* connect = std::get_if<Connect>(&order)) {
      spare_routes_[connect->connection] = {connect->room};
    } else if (const auto* disconnect = std::get_if<CloseConnection>(&order)) {
      spare_routes_.erase(disconnect->connection);
    }
    return spare->channel.send(std::move(order));
  }
  if (const auto* drain = std::get_if<AnnounceDrain>(&order)) {
    for (auto& [room, spare] : spares_) spare.channel.send(*drain);
  }
  std::holds_alternative<OpenRoom>(order) ? open(order) : runner_.obey(order);
  move_slowed_rooms();
}

SpareWorker* Worker::spare_for(const Order& order) {
  if (spares_.empty()) return nullptr;
  const auto room_of = [this](const auto& each) -> RoomId {
    if constexpr (requires { each.room; }) {
      return each.room;
    } else if constexpr (requires { each.connection; }) {
      const auto route = spare_routes_.find(each.connection);
      if (route != spare_routes_.end()) return route->second.room;
    }
    return {};
  };
  const auto found = spares_.find(std::visit(room_of, order));
  return found == spares_.end() ? nullptr : &found->second;
}

void Worker::receive(const QueuedPacket& packet) {
  if (runner_.receive(packet)) return move_slowed_rooms();
  const auto route = spare_routes_.find(packet.connection);
  if (route == spare_routes_.end()) return;
  auto& [room, usage] = route->second;
  spares_.at(room).channel.forward(packet, usage, services_.metrics);
}

void Worker::open(Order& order) {
  const OpenRoom& opening = std::get<OpenRoom>(order);
  Time& suspect_until = worlds_[opening.facts.world->settings.name].suspect_until;
  CostMeter meter{thread_};
  if (meter.start() < suspect_until &&
      start_spare(opening.room, opening.facts.name,
                  [&](SpareWorker& spare) { spare.channel.send(opening); })) {
    return;
  }
  runner_.obey(order);
  const auto [now, cost] = meter.lap();
  if (cost > kLongWork) suspect_until = now + kWorldSuspectFor;
}

// Rooms may fill a worker together, though each is within its tick. Where all cost much the same,
// none is to blame, and they are late together.
void Worker::slow_the_costliest(Time now) {
  const Duration window = now - std::exchange(window_began_, now);
  const bool full = std::exchange(busy_in_window_, {}) > window * 85 / 100;
  std::vector<std::pair<Duration, RoomId>> costs;
  Duration total{};
  for (const auto& [id, running] : runner_.rooms()) {
    const std::optional<Duration> cost = running->load.take_recent_cost();
    if (!full || !cost) continue;
    costs.emplace_back(*cost, id);
    total += *cost;
  }
  std::ranges::sort(costs, std::greater{});
  // A pass that takes this long has dropped ticks, so the costs say less than the rooms want.
  const Duration enough = window > 2 * kLoadWindow ? total : total / 3;
  Duration shed{};
  for (const auto& [cost, room] : costs) {
    if (shed > enough || cost < kLoadWindow / 100 || cost <= 3 * costs.back().first) break;
    runner_.rooms().at(room)->load.slow(now);
    shed += cost;
  }
}

void Worker::move_slowed_rooms() {
  for (const RoomRunner::LongWork& work : std::exchange(long_work_, {})) judge_world_by(work);
  while (!runner_.slowed().empty() && !stopping_) {
    const RunningRoom& running = *runner_.rooms().at(*runner_.slowed().begin());
    const Duration cost = running.load.last_cost();
    if (runner_.rooms().size() == 1 && spares_.empty() && cost <= kStall) return;
    if (cost > kLongWork) worlds_[running.world].suspect_until = thread_.clock() + kWorldSuspectFor;
    if (!move_to_spare(running)) return;
  }
}

// If its rooms stall the worker one after another, each of the rest is likely to take as long.
void Worker::judge_world_by(const RoomRunner::LongWork& work) {
  WorldRecord& world = worlds_[work.world];
  const bool follows = work.ended - std::exchange(world.streak_ended, work.ended) < 2 * work.length;
  const bool by_another = std::exchange(world.streak_ended_by, work.room) != work.room;
  world.streak = work.length + (follows && by_another ? world.streak : Duration{});
  if (world.streak <= std::max<Duration>(kStall, work.length) || stopping_) return;
  world.suspect_until = work.ended + kWorldSuspectFor;
  for (auto next = runner_.rooms().begin(); next != runner_.rooms().end();) {
    const RunningRoom& running = *(next++)->second;
    if (running.world == work.world) move_to_spare(running);
  }
}

bool Worker::move_to_spare(const RunningRoom& running) {
  const RoomId id = running.id;
  return start_spare(id, running.room.name(), [&](SpareWorker& spare) {
    for (const auto& [connection, member] : running.connections) spare_routes_[connection] = {id};
    spare.runner.adopt(runner_.release(id));
  });
}

bool Worker::start_spare(RoomId room, const std::string& name,
                         const std::function<void(SpareWorker&)>& load) {
  const Time now = thread_.clock();
  if (now < no_threads_until_) return false;
  spares_.try_emplace(room, name, services_, make_spare_thread_(), runner_.circumstances(),
                      channel_->wake_worker);
  SpareWorker& spare = spares_.at(room);
  load(spare);
  try {
    spare.start(now);
    return true;
  } catch (const std::system_error& error) {
    log_error("room {} stays with the others, as it can have no thread: {}", name, error.what());
    no_threads_until_ = now + kThreadRetry;
    spare.channel.discard_orders();
    take_back(room);
    return false;
  }
}

bool Worker::tend_spares(Time now) {
  bool all_tended = true;
  std::vector<RoomId> finished;
  for (auto& [room, spare] : spares_) {
    if (spare.has_finished()) {
      finished.push_back(room);
    } else if (spare.is_finishing()) {
      all_tended = false;
    }

    const double most_seconds = services_.limits.overrun_seconds;
    if (spare.given_up || spare.time_busy(now) < from_seconds(most_seconds)) continue;
    spare.given_up = true;
    log_error("room {} is closed: one tick has taken limits.overrun_seconds ({})", spare.room_name,
              most_seconds);
    channel_->reports.post(could_not_keep_up(room));
  }
  for (const RoomId room : finished) take_back(room);
  return all_tended;
}

void Worker::take_back(RoomId room) {
  const auto taken = spares_.extract(room);
  SpareWorker& spare = taken.mapped();
  std::erase_if(spare_routes_, [&](const auto& route) { return route.second.room == room; });
  if (spare.runner.rooms().contains(room)) runner_.adopt(spare.runner.release(room));
  read(spare.channel);
}

}  // namespace sidestep::server
