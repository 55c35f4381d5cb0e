#pragma once

#include <ostream>

#include "client/core/sidestep_core.h"
#include "tests/server/rig.hpp"

namespace sidestep::server {

/// A player who uses the client core as a binding does, through its C interface, over a WebSocket
/// with a steady delay. They draw four frames in each of the rig's ticks.
class FlatPlayer {
 public:
  /// Each call that bears on the prediction is written to `transcript`, if there is one, with its
  /// result: see client/web/test/support/transcript.ts.
  FlatPlayer(Rig& rig, double round_trip_ms, std::ostream* transcript = nullptr);

  /// Holds that input for so many ticks. Sticks run from -1 to 1.
  void play(int ticks, double x = 0, double y = 0, std::uint32_t buttons = 0);
  /// Holds and presses all sorts of things.
  void play_at_random(int ticks, std::uint64_t seed);

  [[nodiscard]] SidestepClient* client() const { return client_.get(); }
  /// How many inputs were replayed for each snapshot, on average.
  [[nodiscard]] double mean_replay() const { return replayed_ / snapshots_; }

  Guest& guest;  ///< Only its seat and its socket are used.
  std::function<void(const SidestepFrame&)> on_frame;
  std::vector<std::string> messages;     ///< Each custom one, as "NAME JSON".
  std::vector<std::string> corrections;  ///< Since its first input was applied: "TICK DIFFERENCE".
  std::vector<std::string> script_problems;

 private:
  struct Packet {
    double due_ms = 0;
    std::string bytes;
    std::uint64_t inputs_applied = 0;  ///< By the server, when it sent this.
  };

  void draw_frame();
  void receive(const Packet& packet);
  void send_packets();
  void take_events();

  Rig* rig_;
  double one_way_ms_;
  std::ostream* transcript_;
  std::unique_ptr<SidestepClient, void (*)(SidestepClient*)> client_{nullptr,
                                                                     sidestep_client_delete};
  double now_ms_ = 0;
  std::deque<Packet> up_;
  std::deque<Packet> down_;
  std::uint64_t inputs_sent_ = 0;
  std::uint64_t inputs_applied_ = 0;
  double replayed_ = 0;
  double snapshots_ = 0;
};

}  // namespace sidestep::server
