#include "client/core/scripts/effect_ledger.hpp"

#include <algorithm>

namespace sidestep::client {
namespace {

/// Bounds the work of a replay. Past it, the game hears of a message when its echo comes.
constexpr std::size_t kMostEffects = 512;
/// An effect whose echo has not come this long after its input was applied will never have one.
constexpr std::uint32_t kEchoWaitSeconds = 2;

std::uint32_t inputs_between(std::uint32_t one, std::uint32_t other) {
  return std::max(one, other) - std::min(one, other);
}

}  // namespace

void EffectLedger::rewind(std::uint32_t tick, std::uint32_t last_input) {
  tick_ = tick;
  last_input_ = last_input;
  // An echo may overtake its snapshot, and until that comes, replays go on sending the message.
  std::erase_if(effects_, [&](const Effect& effect) {
    if (effect.echo_tick != 0) return effect.echo_tick <= tick;
    return effect.sequence + kEchoWaitSeconds * tick_rate_ < last_input;
  });
  for (Effect& effect : effects_) effect.is_sent = false;
}

template <class Filter>
EffectLedger::Effect* EffectLedger::nearest(std::string_view name, std::uint32_t sequence,
                                            Filter accepts) {
  Effect* best = nullptr;
  for (Effect& effect : effects_) {
    if (effect.name != name || !accepts(effect)) continue;
    if (!best ||
        inputs_between(effect.sequence, sequence) < inputs_between(best->sequence, sequence)) {
      best = &effect;
    }
  }
  return best;
}

bool EffectLedger::add_predicted(std::string_view name, std::uint32_t sequence) {
  Effect* known = nearest(name, sequence, [&](const Effect& effect) {
    return !effect.is_sent && inputs_between(effect.sequence, sequence) <= tick_rate_ / 4;
  });
  if (known != nullptr) {
    known->sequence = sequence;
    known->is_sent = true;
    return false;
  }
  if (effects_.size() >= kMostEffects) return false;
  effects_.push_back({std::string{name}, sequence});
  return true;
}

bool EffectLedger::add_echo(std::string_view name, std::uint32_t tick) {
  const std::int64_t likely = std::int64_t{last_input_} + tick - tick_;
  const auto sequence = static_cast<std::uint32_t>(std::max<std::int64_t>(likely, 0));
  Effect* known =
      nearest(name, sequence, [](const Effect& effect) { return effect.echo_tick == 0; });
  if (known != nullptr) {
    known->echo_tick = tick;
  } else if (tick > tick_ && effects_.size() < kMostEffects) {
    effects_.push_back({std::string{name}, sequence, false, tick});
  }
  return known == nullptr;
}

}  // namespace sidestep::client
