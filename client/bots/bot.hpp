#pragma once

#include <deque>
#include <limits>

#include "client/bots/bot_script.hpp"
#include "client/bots/histogram.hpp"
#include "client/bots/referee.hpp"
#include "client/bots/rests.hpp"
#include "client/bots/tactics.hpp"
#include "client/native/connection.hpp"

namespace sidestep::client {

/// What all the bots have seen over some time. The times are the referees' alone.
struct Observations {
  std::uint64_t snapshots = 0;
  std::uint64_t bytes = 0;
  Histogram input_to_ack;
  Histogram snapshot_gap;
};

/// What they have seen since the measurement began.
struct Measurement : Observations {
  double seconds = 0;  ///< Of all the bots, added up.
  std::uint64_t ticks = 0;
  std::uint64_t inputs = 0;
  std::uint64_t largest_packet_bytes = 0;
  /// Of the bots that were measured for a second or more.
  double fewest_snapshots_per_s = std::numeric_limits<double>::infinity();
  Histogram lateness;  ///< Of the bots' own turns.
};

/// Where all the bots count.
struct Tally {
  Observations this_second;
  Measurement measured;

  // Of the whole run.
  Histogram join_times;
  /// A server that is behind leaves out snapshots, so the pace that it means shows best early on.
  std::uint32_t fewest_ticks_between_snapshots = UINT32_MAX;
  std::uint64_t jumps = 0;  ///< That bots have seen themselves start.
  std::uint64_t hits = 0;   ///< Their blows that they have been told have landed.
};

struct BotOptions {
  Transport transport = Transport::kUdp;
  BotBehaviour behaviour = BotBehaviour::kPlay;
  NetworkFaults faults;  ///< Its seed is the bot's too.
  /// A referee decodes, checks and times every snapshot as it arrives. Any other bot reads its
  /// socket only when it is about to send, and skims unless its tactics need to see.
  bool referee = true;
  Pilot* pilot = nullptr;  ///< Plays in place of the behaviour, until `Bot::leave`.
  bool plain = false;      ///< It does not ask for compact snapshots.
};

/// A player that follows its `Tactics` or its `Pilot`, and checks and measures what it is sent.
class Bot {
 public:
  /// Adds to `tally` for as long as it lasts.
  Bot(Io& io, const Seat& seat, const protocol::WorldData& world, const BotOptions& options,
      Tally& tally);

  /// Call it once a tick.
  void take_turn(Time now);

  void leave();

  void start_measuring();
  /// Adds the time for which it was measured.
  void finish_measuring(Time now);

  /// Why its session is over. So it is if a room that is not paused has sent no snapshot for five
  /// seconds.
  [[nodiscard]] std::optional<Ending> ending(Time now) const;

  [[nodiscard]] Connection& connection() { return connection_; }
  [[nodiscard]] std::uint64_t violations() const { return referee_.violations(); }

 private:
  void on_packet(Session::Read read, Time now);
  void count_snapshot(std::uint64_t packet_bytes, Time now);
  void time_snapshot(Time now);
  void count_feats(const std::vector<v1::ServerMessage>& messages);

  Connection connection_;
  bool is_referee_;
  Referee referee_;
  Tactics tactics_;
  Pilot* pilot_;
  std::uint8_t move_state_ = 0;
  Rests rests_;

  Tally& tally_;
  std::uint64_t bytes_seen_ = 0;
  std::deque<Time> sent_at_;  ///< Of the inputs after `acked_`.
  std::uint32_t acked_ = 0;

  // The measurement runs from one snapshot to another, so a short one is not a tick out.
  Time last_snapshot_at_;
  std::uint32_t last_tick_ = 0;
  std::uint64_t bytes_at_last_snapshot_ = 0;
  std::optional<Time> measured_from_;
  std::uint64_t measured_snapshots_ = 0;
};

}  // namespace sidestep::client
