#include "server/operations/exposition.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <limits>

#include "server/core/log.hpp"
#include "server/operations/descriptors.hpp"

namespace sidestep::server {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;

const std::chrono::duration<double> kProcessStart =
    std::chrono::system_clock::now().time_since_epoch();

std::string metric_label(Transport transport) { return std::string{name_of(transport)}; }
std::string metric_label(auto cause) { return std::string{code_of(cause)}; }
std::string metric_label(protocol::netcode::Drop drop) { return std::string{to_string(drop)}; }
std::string metric_label(script::Fault fault) {
  return std::array{"error", "instructions", "memory", "time", "state"}[static_cast<int>(fault)];
}
std::string metric_label(JournalFailure failure) {
  return failure == JournalFailure::kDisk ? "disk" : "slow";
}
std::string metric_label(WebhookOutcome outcome) {
  return std::array{"delivered", "failed", "dropped"}[static_cast<int>(outcome)];
}

/// Collects metric families, summing each counter over the threads.
class Exposition {
 public:
  explicit Exposition(const std::vector<const Metrics*>& threads) : threads_{threads} {}

  /// The series that are added next belong to it.
  Exposition& family(const char* name, MetricType type, const char* help) {
    families_.push_back({name, help, type, {}});
    return *this;
  }

  template <class Number>
  Exposition& series(Number value, std::vector<ClientMetric::Label> labels = {}) {
    ClientMetric& metric = families_.back().metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
    return *this;
  }

  Exposition& series(Histogram Metrics::* member, std::vector<ClientMetric::Label> labels = {}) {
    series(0, std::move(labels));
    ClientMetric::Histogram& histogram = families_.back().metric.back().histogram;
    const auto& bounds = Histogram::kBoundsSeconds;
    for (std::size_t at = 0; at <= bounds.size(); ++at) {
      histogram.sample_count +=
          total([&](const Metrics& of) -> auto& { return (of.*member).buckets[at]; });
      histogram.bucket.push_back(
          {histogram.sample_count,
           at < bounds.size() ? bounds[at] : std::numeric_limits<double>::infinity()});
    }
    const auto sum =
        total([&](const Metrics& of) -> auto& { return (of.*member).sum_nanoseconds; });
    histogram.sample_sum = static_cast<double>(sum) / 1e9;
    return *this;
  }

  template <class Number>
  void gauge(const char* name, Number value, const char* help) {
    family(name, MetricType::Gauge, help).series(value);
  }

  void counter(const char* name, Counter Metrics::* member, const char* help) {
    family(name, MetricType::Counter, help).series(total([&](const Metrics& of) -> auto& {
      return of.*member;
    }));
  }

  template <class Enum, std::size_t kCount>
  void counter(const char* name, const char* label, CounterBy<Enum, kCount> Metrics::* member,
               const char* help) {
    family(name, MetricType::Counter, help);
    for (std::size_t at = 0; at < kCount; ++at) {
      series(total([&](const Metrics& of) -> auto& { return (of.*member).counters[at]; }),
             {{label, metric_label(static_cast<Enum>(at))}});
    }
  }

  [[nodiscard]] std::string text() const {
    return prometheus::TextSerializer{}.Serialize(families_);
  }

 private:
  template <class Pick>
  [[nodiscard]] std::uint64_t total(const Pick& pick) const {
    std::uint64_t sum = 0;
    for (const Metrics* thread : threads_) sum += pick(*thread).value();
    return sum;
  }

  const std::vector<const Metrics*>& threads_;
  std::vector<prometheus::MetricFamily> families_;
};

void expose_ticks(Exposition& out) {
  out.counter("sidestep_ticks_total", &Metrics::ticks, "Ticks run, over all rooms.");
  out.counter("sidestep_tick_overruns_total", &Metrics::tick_overruns,
              "Ticks that ended after the next was due.");
  out.counter("sidestep_ticks_dropped_total", &Metrics::ticks_dropped,
              "Ticks that a late room gave up on.");
  out.family("sidestep_tick_lateness_seconds", MetricType::Histogram, "How late ticks started.")
      .series(&Metrics::tick_lateness);
  out.family("sidestep_tick_phase_seconds", MetricType::Histogram, "Time spent in each phase.")
      .series(&Metrics::receive_phase, {{"phase", "receive"}})
      .series(&Metrics::simulate_phase, {{"phase", "simulate"}})
      .series(&Metrics::snapshot_phase, {{"phase", "snapshot"}});
  out.counter("sidestep_moves_refused_total", &Metrics::moves_refused,
              "Moves past the engine's limits on chains of moves.");
  out.counter("sidestep_hits_total", &Metrics::hits,
              "Hits on characters, whether they landed or were blocked or dodged.");
  out.counter("sidestep_stale_claims_total", &Metrics::stale_claims,
              "Strikes whose shown tick was past the limit on lag, and was held to it.");
}

void expose_scripts(Exposition& out) {
  out.counter("sidestep_script_failures_total", "cause", &Metrics::script_failures,
              "Handlers that failed, and state that could not be kept.");
  out.counter("sidestep_spawns_refused_total", &Metrics::spawns_refused,
              "Entities that a room had no space for, by limits.entities.");
}

void expose_events(Exposition& out, const EventCounts& counts) {
  out.counter("sidestep_events_total", &Metrics::events, "Events that scripts emitted.");
  out.counter("sidestep_webhook_events_total", "outcome", &Metrics::webhook_events,
              "Events that the webhook took, never took, or had no space in the queue.");
  out.counter("sidestep_webhook_retries_total", &Metrics::webhook_retries,
              "Attempts at the webhook that failed and were to be repeated.");
  out.gauge("sidestep_webhook_waiting_events", counts.waiting,
            "Events that the webhook has yet to take.");
  const std::int64_t waited_ms = counts.waiting > 0 ? unix_ms() - counts.oldest_waiting_ms : 0;
  out.gauge("sidestep_webhook_oldest_waiting_seconds",
            static_cast<double>(std::max<std::int64_t>(waited_ms, 0)) / 1000,
            "The age of the oldest event that is waiting.");
  out.gauge("sidestep_webhook_failed_events", counts.failed,
            "Events that have failed, and are kept in the store.");
}

void expose_traffic(Exposition& out) {
  out.counter("sidestep_received_packets_total", "transport", &Metrics::packets_received,
              "Datagrams and frames received.");
  out.counter("sidestep_sent_packets_total", "transport", &Metrics::packets_sent,
              "Datagrams and frames sent.");
  out.counter("sidestep_received_bytes_total", "transport", &Metrics::bytes_received,
              "Bytes received, without IP, UDP or TCP headers.");
  out.counter("sidestep_sent_bytes_total", "transport", &Metrics::bytes_sent,
              "Bytes sent, without IP, UDP or TCP headers.");
  out.counter("sidestep_datagrams_unsent_total", &Metrics::datagrams_unsent,
              "Datagrams that the kernel would not take.");
  out.counter("sidestep_snapshots_sent_total", "transport", &Metrics::snapshots_sent,
              "Snapshots sent.");
  out.counter("sidestep_snapshots_lost_total", &Metrics::snapshots_lost,
              "UDP snapshots that were never acknowledged.");
  out.counter("sidestep_snapshots_skipped_total", &Metrics::snapshots_skipped,
              "Snapshots withheld from a WebSocket that was behind.");
  out.family("sidestep_round_trip_seconds", MetricType::Histogram, "Round trips of UDP clients.")
      .series(&Metrics::round_trip);
  out.counter("sidestep_inputs_applied_total", &Metrics::inputs_applied, "Inputs applied.");
  out.counter("sidestep_inputs_late_total", &Metrics::inputs_late,
              "Ticks on which a player's input had not come.");
  out.counter("sidestep_inputs_dropped_total", &Metrics::inputs_dropped,
              "Inputs lost on the way, or more than the buffer holds.");
  out.counter("sidestep_messages_skipped_total", &Metrics::messages_skipped,
              "Chat lines, hits and move chains withheld from a client that was far behind.");
}

void expose_sessions(Exposition& out, const LobbyCounts& counts, const config::Limits& limits) {
  out.gauge("sidestep_rooms", counts.rooms, "Open rooms.");
  out.gauge("sidestep_slowed_rooms", counts.slowed_rooms,
            "Open rooms that take too much of their worker's time.");
  out.gauge("sidestep_paused_rooms", counts.paused_rooms,
            "Open rooms that wait for the store to take what they have produced.");
  out.gauge("sidestep_rooms_limit", limits.rooms, "The setting limits.rooms.");
  out.gauge("sidestep_players", counts.players, "Connected players.");
  out.gauge("sidestep_spectators", counts.spectators, "Connected spectators.");
  out.gauge("sidestep_waiting_seats", counts.waiting, "Seats whose holders are not connected.");
  out.gauge("sidestep_players_limit", limits.players, "The setting limits.players.");
  out.counter("sidestep_joins_total", &Metrics::joins, "Seats given out.");
  out.counter("sidestep_resumes_total", &Metrics::resumes, "Seats resumed.");
  out.counter("sidestep_leaves_total", &Metrics::leaves, "Seats given up.");
  out.counter("sidestep_drops_total", &Metrics::drops, "Connections lost, with the seat kept.");
  out.counter("sidestep_seats_lapsed_total", &Metrics::seats_lapsed,
              "Seats whose holders did not come in time.");
  out.counter("sidestep_rooms_opened_total", &Metrics::rooms_opened, "Rooms opened.");
  out.counter("sidestep_rooms_slowed_total", &Metrics::rooms_slowed,
              "Times that a room began to take too much of its worker's time.");
  out.counter("sidestep_rooms_failed_total", &Metrics::rooms_failed, "Rooms closed by a failure.");
}

void expose_journals(Exposition& out) {
  out.counter("sidestep_journal_bytes_total", &Metrics::journal_bytes,
              "Bytes written to journals.");
  out.counter("sidestep_journal_failures_total", "cause", &Metrics::journal_failures,
              "Times that a room could not be recorded, as the disk failed or was too slow.");
  out.counter("sidestep_journals_set_aside_total", &Metrics::journals_set_aside,
              "Journals found at the start to be corrupt or from a newer release.");
  out.counter("sidestep_rooms_recovered_total", &Metrics::rooms_recovered,
              "Rooms brought back from their journals at the start.");
}

void expose_store(Exposition& out, const ServerReadings& readings) {
  out.family("sidestep_store_up", MetricType::Gauge,
             "1 while the store takes commits. A server with no store gives no value.");
  if (readings.store_up) out.series(*readings.store_up);
  out.counter("sidestep_store_transactions_total", &Metrics::store_transactions,
              "Transactions committed to the store.");
  out.counter("sidestep_store_failures_total", &Metrics::store_failures,
              "Times that the store could not be reached, was full, or rejected a change.");
  out.counter("sidestep_saves_written_total", &Metrics::saves_written,
              "Players' saves committed to the store.");
  out.counter("sidestep_transfers_total", &Metrics::transfers, "Players moved to another room.");
  out.counter("sidestep_transfers_refused_total", &Metrics::transfers_refused,
              "Transfers that did not take place.");
}

void expose_refusals(Exposition& out) {
  out.counter("sidestep_disconnects_total", "reason", &Metrics::disconnects,
              "Connections that the server ended.");
  out.counter("sidestep_refusals_total", "cause", &Metrics::refusals,
              "Requests, packets and messages refused.");
  out.counter("sidestep_http_refusals_total", "cause", &Metrics::http_refusals,
              "Connections, requests and frames refused before they reached a route or a room.");
  out.counter("sidestep_datagrams_dropped_total", "cause", &Metrics::datagrams_dropped,
              "Datagrams dropped before they reached a room.");
}

void expose_server(Exposition& out, const ServerReadings& readings) {
  out.gauge("sidestep_workers", readings.workers, "Threads that run rooms.");
  out.gauge("sidestep_responsive", readings.responsive, "1 while every worker's loop is turning.");
  out.gauge("sidestep_draining", readings.draining, "1 once the server takes no new players.");
  out.gauge("sidestep_tcp_connections", readings.connections, "Open on the public port.");
  out.family("sidestep_log_lines_suppressed_total", MetricType::Counter, "Log lines dropped.")
      .series(suppressed_log_lines());
}

// A figure that the system will not give is 0.
void expose_process(Exposition& out) {
  timespec cpu{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  out.family("process_cpu_seconds_total", MetricType::Counter, "User and system CPU time.")
      .series(static_cast<double>(cpu.tv_sec) + static_cast<double>(cpu.tv_nsec) / 1e9);
  long virtual_pages = 0;
  long resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> virtual_pages >> resident_pages;
  const long page_bytes = sysconf(_SC_PAGESIZE);
  out.gauge("process_resident_memory_bytes", resident_pages * page_bytes, "Resident memory.");
  out.gauge("process_virtual_memory_bytes", virtual_pages * page_bytes, "Virtual memory.");
  out.gauge("process_open_fds", open_descriptors(), "Open descriptors.");
  out.gauge("process_max_fds", descriptor_limit(), "The limit on open descriptors.");
  out.gauge("process_start_time_seconds", kProcessStart.count(), "Since the Unix epoch.");
}

}  // namespace

std::string metrics_text(const ServerReadings& readings, const config::Limits& limits) {
  Exposition out{readings.threads};
  expose_ticks(out);
  expose_scripts(out);
  expose_events(out, readings.events);
  expose_traffic(out);
  expose_sessions(out, readings.counts, limits);
  expose_journals(out);
  expose_store(out, readings);
  expose_refusals(out);
  expose_server(out, readings);
  expose_process(out);
  return out.text();
}

}  // namespace sidestep::server
