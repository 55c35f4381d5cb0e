#include "server/scripts/timers.hpp"

#include <algorithm>

namespace sidestep::server {
namespace {

constexpr std::string_view kTimersKey = "timers";
constexpr std::string_view kTimersSetKey = "timers_set";
// No timer is due before this tick, so most ticks look at none.
constexpr std::string_view kNextDueKey = "timers_next_due";

std::int64_t integer_in(const sim::Table& table, std::string_view key, std::int64_t absent = 0) {
  const std::int64_t* found = table.get(key).integer();
  return found != nullptr ? *found : absent;
}

sim::Table& timers_of(sim::World& world) {
  sim::Table& host = world.host_data();
  if (host.get(kTimersKey).table() == nullptr) host.set(kTimersKey, sim::Table{});
  return *host.find(kTimersKey)->table();
}

sim::Table record_of(const Timer& timer) {
  sim::Table record;
  record.set("data", timer.data);
  record.set("due", timer.due_tick);
  record.set("handler", timer.handler);
  record.set("period", timer.period_ticks);
  return record;
}

void store_timer(sim::World& world, TimerId id, const Timer& timer) {
  timers_of(world).set(id, record_of(timer));
  sim::Table& host = world.host_data();
  host.set(kNextDueKey, std::min(timer.due_tick, integer_in(host, kNextDueKey, INT64_MAX)));
}

}  // namespace

TimerId set_timer(sim::World& world, const Timer& timer) {
  const TimerId id = integer_in(world.host_data(), kTimersSetKey) + 1;
  world.host_data().set(kTimersSetKey, id);
  store_timer(world, id, timer);
  return id;
}

bool cancel_timer(sim::World& world, TimerId id) {
  const bool found = !timers_of(world).get(id).is_nil();
  timers_of(world).set(id, {});
  return found;
}

std::vector<TimerId> due_timers(sim::World& world) {
  const auto now = static_cast<std::int64_t>(world.ticks());
  std::vector<TimerId> due;
  if (now < integer_in(world.host_data(), kNextDueKey, INT64_MAX)) return due;
  std::int64_t next = INT64_MAX;
  for (const auto& [id, record] : timers_of(world)) {
    if (const std::int64_t tick = integer_in(*record.table(), "due"); tick <= now) {
      due.push_back(std::get<TimerId>(id));
    } else {
      next = std::min(next, tick);
    }
  }
  world.host_data().set(kNextDueKey, next);
  return due;
}

std::optional<Timer> fire_timer(sim::World& world, TimerId id) {
  const sim::Table* record = timers_of(world).get(id).table();
  if (record == nullptr) return std::nullopt;
  Timer timer{*record->get("handler").string(), integer_in(*record, "due"),
              integer_in(*record, "period"), record->get("data")};
  if (timer.period_ticks == 0) {
    cancel_timer(world, id);
  } else {
    timer.due_tick = static_cast<std::int64_t>(world.ticks()) + timer.period_ticks;
    store_timer(world, id, timer);
  }
  return timer;
}

std::size_t weight_of(const Timer& timer) { return record_of(timer).weight(); }

std::size_t weight_of_timers(const sim::World& world) {
  return world.host_data().get(kTimersKey).weight();
}

}  // namespace sidestep::server
