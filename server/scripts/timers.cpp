#include "server/scripts/timers.hpp"

#include <algorithm>

namespace sidestep::server {
namespace {

constexpr std::string_view kTimersKey = "timers";
constexpr std::string_view kTimersSetKey = "timers_set";
// No timer is due before this tick, so most ticks look at none.
constexpr std::string_view kNextDueKey = "timers_next_due";
// How many timers have ended, and still hold their place in the table with a `false`.
constexpr std::string_view kEndedKey = "timers_ended";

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

void sweep_ended(sim::Table& timers) {
  sim::Table kept;
  for (const auto& [key, record] : timers) {
    const sim::KeyView id = sim::view_of(key);
    if (record.table() != nullptr) kept.set(id, std::move(*timers.find(id)));
  }
  timers = std::move(kept);
}

}  // namespace

TimerId set_timer(sim::World& world, const Timer& timer) {
  const TimerId id = integer_in(world.host_data(), kTimersSetKey) + 1;
  world.host_data().set(kTimersSetKey, id);
  store_timer(world, id, timer);
  return id;
}

// Removing one entry moves all the later ones, so those that have ended are removed together.
bool cancel_timer(sim::World& world, TimerId id) {
  sim::Table& timers = timers_of(world);
  if (timers.get(id).table() == nullptr) return false;
  timers.set(id, false);
  const std::int64_t ended = integer_in(world.host_data(), kEndedKey) + 1;
  const bool mostly_ended = 2 * ended > std::ssize(timers);
  if (mostly_ended) sweep_ended(timers);
  world.host_data().set(kEndedKey, mostly_ended ? 0 : ended);
  return true;
}

std::vector<TimerId> due_timers(sim::World& world) {
  const auto now = static_cast<std::int64_t>(world.ticks());
  std::vector<TimerId> due;
  if (now < integer_in(world.host_data(), kNextDueKey, INT64_MAX)) return due;
  std::int64_t next = INT64_MAX;
  for (const auto& [id, record] : timers_of(world)) {
    if (record.table() == nullptr) continue;
    const std::int64_t tick = integer_in(*record.table(), "due");
    if (tick <= now) due.push_back(std::get<TimerId>(id));
    next = std::min(next, tick);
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
  const sim::Table* timers = world.host_data().get(kTimersKey).table();
  if (timers == nullptr) return 0;
  std::size_t weight = 0;
  for (const auto& [id, record] : *timers) {
    if (record.table() != nullptr) weight += record.table()->weight();
  }
  return weight;
}

}  // namespace sidestep::server
