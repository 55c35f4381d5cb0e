#pragma once

#include <algorithm>
#include <atomic>

#include "protocol/netcode/packet.hpp"
#include "script/fault.hpp"
#include "server/core/refusal.hpp"
#include "server/core/time.hpp"
#include "server/core/transport.hpp"

namespace sidestep::server {

/// Any thread may add or read.
class Counter {
 public:
  void add(std::uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> value_{0};
};

/// A counter for each value of an enum.
template <class Enum, std::size_t kCount>
struct CounterBy {
  std::array<Counter, kCount> counters;

  Counter& operator[](Enum key) { return counters[static_cast<std::size_t>(key)]; }
  const Counter& operator[](Enum key) const { return counters[static_cast<std::size_t>(key)]; }
};

struct Histogram {
  static constexpr auto kBoundsSeconds = std::to_array<double>(
      {0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.035, 0.05, 0.1, 0.25, 0.5, 1});

  /// Not cumulative. The last is for what lies beyond every bound.
  std::array<Counter, kBoundsSeconds.size() + 1> buckets;
  Counter sum_nanoseconds;

  void observe(Duration duration) {
    duration = std::max(duration, Duration::zero());
    const auto bound = std::ranges::lower_bound(kBoundsSeconds, to_seconds(duration));
    buckets[bound - kBoundsSeconds.begin()].add();
    sum_nanoseconds.add(std::chrono::nanoseconds{duration}.count());
  }
};

enum class JournalFailure { kDisk, kSlow };
enum class WebhookOutcome { kDelivered, kFailed, kDropped };

/// What one part of the server has counted. Each has its own, so that threads seldom share a cache
/// line, and the server's figure is their sum.
struct alignas(64) Metrics {
  Counter ticks;
  Counter tick_overruns;  ///< Ticks that ended after the next was due.
  Counter ticks_dropped;  ///< Ticks that a late room gave up on.
  Histogram tick_lateness;
  Histogram receive_phase;   ///< A worker reading what has arrived for all its rooms.
  Histogram simulate_phase;  ///< Of one room.
  Histogram snapshot_phase;  ///< Of one room: building, sealing and sending.

  CounterBy<Transport, kTransportCount> packets_received;
  CounterBy<Transport, kTransportCount> packets_sent;
  CounterBy<Transport, kTransportCount> bytes_received;
  CounterBy<Transport, kTransportCount> bytes_sent;
  Counter datagrams_unsent;  ///< The kernel would not take them.

  CounterBy<Transport, kTransportCount> snapshots_sent;
  Counter snapshots_lost;     ///< Sent on an unreliable link, and never acknowledged.
  Counter snapshots_skipped;  ///< Not sent, because the link was behind.
  Histogram round_trip;       ///< Over UDP; sampled about once a second for each client.

  Counter inputs_applied;
  Counter inputs_late;       ///< Ticks on which a player's input had not come.
  Counter inputs_dropped;    ///< Lost on the way, or more than the buffer holds.
  Counter messages_skipped;  ///< Not passed on to a client that was far behind.
  Counter moves_refused;     ///< By the engine's limits on chains of moves and changes.
  Counter hits;
  Counter stale_claims;  ///< Strikes whose shown tick was older than the limit.

  CounterBy<script::Fault, script::kFaultCount> script_failures;
  Counter spawns_refused;  ///< By limits.entities.
  Counter events;
  CounterBy<WebhookOutcome, 3> webhook_events;
  Counter webhook_retries;

  Counter joins;
  Counter resumes;
  Counter leaves;
  Counter drops;
  Counter seats_lapsed;
  Counter rooms_opened;
  Counter rooms_failed;
  Counter rooms_slowed;

  Counter journal_bytes;
  CounterBy<JournalFailure, 2> journal_failures;  ///< It goes on rising until a room is recorded.
  Counter journals_set_aside;
  Counter rooms_recovered;

  Counter store_transactions;
  Counter store_failures;  ///< It goes on rising while the store is down or full.
  Counter saves_written;
  Counter transfers;
  Counter transfers_refused;

  CounterBy<DisconnectReason, kDisconnectReasonCount> disconnects;
  CounterBy<Cause, kCauseCount> refusals;
  CounterBy<protocol::netcode::Drop, protocol::netcode::kDropCount> datagrams_dropped;
  CounterBy<HttpRefusal, kHttpRefusalCount> http_refusals;
};

}  // namespace sidestep::server
