#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "client/core/sidestep_core.h"
#include "protocol/snapshots/snapshot.hpp"
#include "protocol/time.hpp"

namespace sidestep::client {

/// Works out the round trip and the late inputs from what snapshots say of inputs.
class StatsMeter {
 public:
  void input_sent(std::uint32_t sequence, protocol::Time now) {
    sent_at_[sequence % sent_at_.size()] = now;
  }

  /// Returns whether the server applied anything but one fresh input a tick.
  bool measure(const protocol::Snapshot& snapshot, protocol::Time now, SidestepStats& stats);

 private:
  std::array<std::optional<protocol::Time>, 512> sent_at_;
  std::uint32_t received_ = 0;  ///< The newest input that the server is known to have.
  std::uint32_t last_tick_ = 0;
  std::uint32_t last_applied_ = 0;
};

}  // namespace sidestep::client
