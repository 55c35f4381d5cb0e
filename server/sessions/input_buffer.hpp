#pragma once

#include <vector>

#include "server/core/metrics.hpp"
#include "sim/core/intent.hpp"
#include "sim/core/prefetch.hpp"

namespace sidestep::server {

struct NumberedInput {
  std::uint32_t sequence = 0;
  sim::Intent intent;
};

/// Evens out a player's inputs to exactly one a tick, however they arrive.
class InputBuffer {
 public:
  InputBuffer(int tick_rate, Metrics& metrics);

  /// Repeats and inputs whose turn has passed are ignored. Past a fifth of a second's worth, the
  /// oldest is dropped, and the next takes over its button presses.
  void add(std::uint32_t sequence, sim::Intent intent);

  /// This tick's input. If none has come, the last is repeated for a tenth of a second, and after
  /// that the player stands still. A repeat stands in for an input that comes late and says the
  /// same, as soon as another waits behind that one; so jitter alone moves nobody further.
  /// Its `pressed` has every button that went down since the last tick.
  sim::Intent take();

  [[nodiscard]] std::uint32_t last_applied() const { return last_.sequence; }
  /// How many repeats have yet to be counted as the inputs that they stood in for.
  [[nodiscard]] std::uint32_t stand_ins() const { return stand_ins_; }
  [[nodiscard]] std::size_t depth() const { return waiting_.size(); }

  [[gnu::always_inline]] void prefetch() const { sim::prefetch(waiting_.data()); }

 private:
  NumberedInput pop();
  [[nodiscard]] bool next_is_a_repeat() const;

  Metrics* metrics_;
  std::size_t capacity_;
  int most_repeats_;
  int repeats_left_ = 0;
  std::uint32_t stand_ins_ = 0;
  std::vector<NumberedInput> waiting_;  ///< By sequence.
  NumberedInput last_;
  std::uint32_t passed_ = 0;  ///< The last sequence applied or dropped.
  std::uint32_t held_ = 0;    ///< Its buttons.
  std::uint32_t pressed_ = 0;
  sim::Intent press_;  ///< The input that brought the newest of those.
};

}  // namespace sidestep::server
