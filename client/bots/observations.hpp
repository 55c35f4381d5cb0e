#pragma once

#include <algorithm>
#include <cstdint>

#include "client/bots/histogram.hpp"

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

}  // namespace sidestep::client
