#include "script/timers.hpp"

namespace sidestep::script {
namespace {

constexpr std::string_view kTimersKey = "timers";  // Their records, by id.
constexpr std::string_view kTimersSetKey = "timers_set";
constexpr std::string_view kQueueKey = "timers_due";  // By tick, and then by id: true.
// Rules version 1 kept these in place of the queue, and a `false` for a timer that had ended.
constexpr std::string_view kNextDueKey = "timers_next_due";
constexpr std::string_view kEndedKey = "timers_ended";

std::int64_t integer_in(const sim::Table& table, std::string_view key) {
  const std::int64_t* found = table.get(key).integer();
  return found != nullptr ? *found : 0;
}

const sim::Table& table_in(const sim::Table& table, sim::KeyView key) {
  static const sim::Table kEmpty;
  const sim::Table* found = table.get(key).table();
  return found != nullptr ? *found : kEmpty;
}

/// The inner table is there only while it has entries.
void edit_table_in(sim::Table& table, sim::KeyView key, auto change) {
  table.edit(key, [&](sim::Value& inner) {
    if (inner.table() == nullptr) inner = sim::Table{};
    change(*inner.table());
    if (inner.table()->empty()) inner = {};
  });
}

void set_record(sim::Table& host, TimerId id, sim::Value record) {
  edit_table_in(host, kTimersKey, [&](sim::Table& timers) { timers.set(id, std::move(record)); });
}

void set_queued(sim::Table& host, std::int64_t tick, TimerId id, bool queued) {
  edit_table_in(host, kQueueKey, [&](sim::Table& queue) {
    edit_table_in(queue, tick, [&](sim::Table& ids) { ids.set(id, queued ? true : sim::Value{}); });
  });
}

/// The host's data, with a queue even if it was saved with none.
sim::Table& host_with_queue(sim::World& world) {
  sim::Table& host = world.host_data();
  if (host.get(kNextDueKey).is_nil()) return host;
  host.set(kNextDueKey, {});
  host.set(kEndedKey, {});
  for (const auto& [key, record] : sim::Table{table_in(host, kTimersKey)}) {
    const TimerId id = std::get<TimerId>(key);
    if (record.table() == nullptr) set_record(host, id, {});
    if (record.table() != nullptr) set_queued(host, integer_in(*record.table(), "due"), id, true);
  }
  return host;
}

sim::Table record_of(const Timer& timer) {
  sim::Table record;
  record.set("data", timer.data);
  record.set("due", timer.due_tick);
  record.set("handler", timer.handler);
  record.set("period", timer.period_ticks);
  return record;
}

void store_timer(sim::Table& host, TimerId id, const Timer& timer) {
  set_record(host, id, record_of(timer));
  set_queued(host, timer.due_tick, id, true);
}

}  // namespace

TimerId set_timer(sim::World& world, const Timer& timer) {
  sim::Table& host = host_with_queue(world);
  const TimerId id = integer_in(host, kTimersSetKey) + 1;
  host.set(kTimersSetKey, id);
  store_timer(host, id, timer);
  return id;
}

bool cancel_timer(sim::World& world, TimerId id) {
  sim::Table& host = host_with_queue(world);
  const sim::Table& record = table_in(table_in(host, kTimersKey), id);
  if (record.empty()) return false;
  set_queued(host, integer_in(record, "due"), id, false);
  set_record(host, id, {});
  return true;
}

std::optional<Timer> fire_next_timer(sim::World& world) {
  sim::Table& host = host_with_queue(world);
  const sim::Table& queue = table_in(host, kQueueKey);
  if (queue.empty()) return std::nullopt;
  const auto now = static_cast<std::int64_t>(world.ticks());
  const std::int64_t due = std::get<std::int64_t>(queue.begin()->key);
  const sim::Table& ids = table_in(queue, due);
  if (due > now || ids.empty()) return std::nullopt;
  const TimerId id = std::get<TimerId>(ids.begin()->key);
  set_queued(host, due, id, false);

  const sim::Table& record = table_in(table_in(host, kTimersKey), id);
  const std::string* handler = record.get("handler").string();
  const std::int64_t period = integer_in(record, "period");
  Timer timer{handler != nullptr ? *handler : "", now + period, period, record.get("data"), id};
  period > 0 ? store_timer(host, id, timer) : set_record(host, id, {});
  return timer;
}

std::size_t weight_of(const Timer& timer) { return record_of(timer).weight(); }

std::size_t weight_of_timers(sim::World& world) {
  const sim::Table& timers = table_in(host_with_queue(world), kTimersKey);
  const sim::Table empty;
  const std::size_t weight_of_id = sim::Table::weight_of(TimerId{}, empty) - empty.weight();
  return timers.weight() - empty.weight() - timers.size() * weight_of_id;
}

}  // namespace sidestep::script
