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
    // Many joins at once hold the bots up. A first input that is late leaves one waiting at the
    // server from then on, and the report would blame that tick of latency on the server.
    constexpr std::uint64_t kTurnsToSettle = 4;
    if (++turns_ == kTurnsToSettle && input_depth > 0) return true;
    ahead_ = std::max(ahead_ + interval - tick, protocol::Duration::zero());
    if (ahead_ < tick) return false;
    ahead_ = {};
    return true;
  }

 private:
  std::uint64_t turns_ = 0;
  protocol::Duration ahead_{};  ///< Of the pace that the server asks for.
};

}  // namespace sidestep::client
