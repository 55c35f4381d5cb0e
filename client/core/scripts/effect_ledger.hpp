#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sidestep::client {

/// Sees to it that the game hears once of each message that a predicted handler sends: not again
/// when its input is replayed, nor when the server's copy, its echo, arrives.
///
/// A correction may move a message to another input or change its value. So messages are matched by
/// their names, each with the nearest in time.
class EffectLedger {
 public:
  explicit EffectLedger(int tick_rate) : tick_rate_{static_cast<std::uint32_t>(tick_rate)} {}

  /// The inputs after `last_input` are about to be replayed, on the snapshot of this tick.
  void rewind(std::uint32_t tick, std::uint32_t last_input);

  /// These two give whether the game should hear of it.
  bool add_predicted(std::string_view name, std::uint32_t sequence);
  bool add_echo(std::string_view name, std::uint32_t tick);

 private:
  struct Effect {
    std::string name;
    std::uint32_t sequence = 0;   ///< Of the input that last sent it.
    bool is_sent = true;          ///< Since the last rewind.
    std::uint32_t echo_tick = 0;  ///< 0 until its echo has come.
  };

  template <class Filter>
  Effect* nearest(std::string_view name, std::uint32_t sequence, Filter accepts);

  std::uint32_t tick_rate_;
  std::uint32_t tick_ = 0;
  std::uint32_t last_input_ = 0;
  std::vector<Effect> effects_;
};

}  // namespace sidestep::client
