#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <vector>

#include "client/bots/histogram.hpp"
#include "client/bots/referee.hpp"
#include "client/bots/tactics.hpp"
#include "client/native/connection.hpp"

namespace sidestep::client {

/// What all the bots have seen over some time. The times are the referees' alone.
struct Observations {
  std::uint64_t snapshots = 0;
  std::uint64_t bytes = 0;
  std::uint64_t largest_packet_bytes = 0;
  std::uint32_t fewest_ticks_between_snapshots = UINT32_MAX;
  Histogram input_to_ack;
  Histogram snapshot_gap;
  Histogram lateness;  ///< Of the bots' own turns.

  void add(const Observations& other) {
    snapshots += other.snapshots;
    bytes += other.bytes;
    largest_packet_bytes = std::max(largest_packet_bytes, other.largest_packet_bytes);
    fewest_ticks_between_snapshots =
        std::min(fewest_ticks_between_snapshots, other.fewest_ticks_between_snapshots);
    input_to_ack.add(other.input_to_ack);
    snapshot_gap.add(other.snapshot_gap);
    lateness.add(other.lateness);
  }
};

/// What bots have seen since the measurement began, added up.
struct Tally {
  double seconds = 0;
  std::uint64_t ticks = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t inputs = 0;
  std::uint64_t bytes = 0;
  /// Of the bots that were measured for a second or more.
  double fewest_snapshots_per_s = std::numeric_limits<double>::infinity();
};

struct BotOptions {
  Transport transport = Transport::kUdp;
  BotBehaviour behaviour = BotBehaviour::kPlay;
  NetworkFaults faults;  ///< Its seed is the bot's too.
  /// A referee decodes, checks and times every snapshot as it arrives. Any other bot reads its
  /// socket only when it is about to send, and skims unless its tactics need to see.
  bool referee = true;
};

/// A player that follows its `Tactics`, and checks and measures what it is sent.
class Bot {
 public:
  /// Adds to `seen` for as long as it lasts.
  Bot(Io& io, const Seat& seat, const protocol::WorldData& world, const BotOptions& options,
      Observations& seen);

  /// Call it once a tick.
  void take_turn(Time now);

  void start_measuring();
  void add_to(Tally& tally, Time now) const;

  /// Why its session is over. So it is if the server has sent it no snapshot for five seconds.
  [[nodiscard]] std::optional<Ending> ending(Time now) const;

  [[nodiscard]] Connection& connection() { return connection_; }
  [[nodiscard]] std::uint64_t violations() const { return referee_.violations(); }
  /// How often it has seen itself start a jump, and been told that its blow has landed.
  [[nodiscard]] std::uint64_t jumps() const { return jumps_; }
  [[nodiscard]] std::uint64_t hits() const { return hits_; }

 private:
  void on_packet(Session::Read read, Time now);
  void time_snapshot(Time now);
  bool rests();
  void count_feats(const std::vector<v1::ServerMessage>& messages);

  Connection connection_;
  bool is_referee_;
  Referee referee_;
  Tactics tactics_;
  std::uint64_t jumps_ = 0;
  std::uint64_t hits_ = 0;
  std::uint8_t move_state_ = 0;
  Duration ahead_{};  ///< Of the pace that the server asks for.

  Observations& seen_;
  std::uint64_t bytes_seen_ = 0;
  std::deque<Time> sent_at_;  ///< Of the inputs after `acked_`.
  std::uint32_t acked_ = 0;

  // The measurement runs from one snapshot to another, so a short one is not a tick out.
  Time last_snapshot_at_;
  Time measured_from_;
  Tally counted_;
  Tally counted_before_;
};

}  // namespace sidestep::client
