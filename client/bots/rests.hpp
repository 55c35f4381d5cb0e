#pragma once

#include <algorithm>
#include <cstdint>

#include "protocol/time.hpp"

namespace sidestep::client {

/// After a stall, inputs pile up at the server. A real client then slows down until they are gone;
/// a bot's turns are fixed, so it sits one out now and then.
class Rests {
 public:
  /// Call it once a turn, with the session's input interval and how many inputs the server last
  /// had waiting.
  bool is_due(protocol::Duration tick, protocol::Duration interval, std::uint32_t input_depth) {
    waiting_turns_ = input_depth > 0 ? waiting_turns_ + 1 : 0;
    // A hiccup of the bots' own leaves an input waiting at the server from then on, and the report
    // would blame that tick of latency on the server. Many joins at once always cause one.
    const int patience = ++turns_ == kTurnsToSettle ? 1 : kTurnsToBeSure;
    if (waiting_turns_ < patience) {
      ahead_ = std::max(ahead_ + interval - tick, protocol::Duration::zero());
      if (ahead_ < tick) return false;
      ahead_ = {};
    }
    waiting_turns_ = 0;
    return true;
  }

 private:
  static constexpr std::uint64_t kTurnsToSettle = 4;
  static constexpr int kTurnsToBeSure = 30;

  std::uint64_t turns_ = 0;
  int waiting_turns_ = 0;       ///< In a row, at which an input was waiting.
  protocol::Duration ahead_{};  ///< Of the pace that the server asks for.
};

}  // namespace sidestep::client
