#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sidestep::client {

/// A message that a predicted handler has sent, in the client or on the server.
struct Effect {
  std::string name;
  std::uint64_t value_hash = 0;
  std::string message;  ///< As a ServerMessage.
};

/// Sees to it that the game hears once of each effect: not again when its input is replayed, nor
/// when the server's copy, its echo, arrives.
///
/// A correction may move an effect to another input, or change its value. So each is matched with
/// the nearest in time that is just like it, or failing that, with one of its name.
class EffectLedger {
 public:
  explicit EffectLedger(int tick_rate) : tick_rate_{static_cast<std::uint32_t>(tick_rate)} {}

  /// The inputs after `last_input` are about to be replayed, on the snapshot of this tick.
  void rewind(std::uint32_t tick, std::uint32_t last_input);
  /// `is_new_input`: it is being played for the first time.
  void add_predicted(Effect effect, std::uint32_t sequence, bool is_new_input);
  /// For after each input, and each whole replay: the messages that the game should hear.
  std::vector<std::string> take_news();

  /// The message that the game should hear now, if any. It may be an earlier echo's.
  std::optional<std::string> add_echo(Effect echo, std::uint32_t tick);

 private:
  struct Sent {
    Effect effect;
    std::uint32_t sequence = 0;
    bool is_new_input = false;
  };

  /// An effect that the game has heard.
  struct Entry {
    std::string name;
    std::uint64_t value_hash = 0;
    std::uint32_t sequence = 0;   ///< Of the input that last sent it.
    bool is_sent = true;          ///< Since the last rewind.
    std::uint32_t echo_tick = 0;  ///< 0 until its echo has come.
    /// If that echo had another value. It was news after all, should the true one follow.
    std::optional<std::string> doubtful_echo;
  };

  enum class Likeness : std::uint8_t { kSameValue, kSameName };

  template <class Filter>
  Entry* nearest(const Effect& effect, std::uint32_t sequence, Likeness likeness, Filter accepts);
  bool claim(const Sent& sent, Likeness likeness);

  std::uint32_t tick_rate_;
  std::uint32_t tick_ = 0;
  std::uint32_t last_input_ = 0;
  std::vector<Sent> sent_;  ///< Since `take_news`.
  std::vector<Entry> entries_;
};

}  // namespace sidestep::client
