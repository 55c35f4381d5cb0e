#include "client/core/scripts/effect_ledger.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::client {
namespace {

/// Bounds the work of a replay. Past it, the game hears of an effect when its echo comes.
constexpr std::size_t kMostEffects = 512;
/// An effect whose echo has not come this long after its input was applied will never have one.
constexpr std::uint32_t kEchoWaitSeconds = 2;

}  // namespace

void EffectLedger::rewind(std::uint32_t tick, std::uint32_t last_input) {
  tick_ = tick;
  last_input_ = last_input;
  std::erase_if(entries_, [&](const Entry& entry) {
    if (entry.echo_tick == 0 || entry.doubtful_echo) {
      return entry.sequence + kEchoWaitSeconds * tick_rate_ < last_input;
    }
    // Replays may go on sending it after its echo: that can overtake its snapshot, and the server's
    // shots fly ahead of the client's.
    return entry.echo_tick <= tick && entry.sequence <= last_input;
  });
  for (Entry& entry : entries_) entry.is_sent = false;
}

template <class Filter>
EffectLedger::Entry* EffectLedger::nearest(const Effect& effect, std::uint32_t sequence,
                                           Likeness likeness, Filter accepts) {
  const bool needs_value = likeness == Likeness::kSameValue;
  std::uint32_t least = 2 + tick_rate_ / 2;  // A shot may be ahead by the default `lag_limit`.
  Entry* best = nullptr;
  for (Entry& entry : entries_) {
    const std::uint32_t apart =
        std::max(entry.sequence, sequence) - std::min(entry.sequence, sequence);
    if (apart >= least || (needs_value && entry.value_hash != effect.value_hash)) continue;
    if (entry.name != effect.name || !accepts(entry)) continue;
    best = &entry;
    least = apart;
  }
  return best;
}

void EffectLedger::add_predicted(Effect effect, std::uint32_t sequence, bool is_new_input) {
  if (sent_.size() < kMostEffects) sent_.push_back({std::move(effect), sequence, is_new_input});
}

bool EffectLedger::claim(const Sent& sent, Likeness likeness) {
  Entry* known = nearest(sent.effect, sent.sequence, likeness, [&](const Entry& entry) {
    // One whose input is applied most likely did happen then, though its echo is late or lost.
    const bool is_past = entry.sequence <= last_input_;
    return !entry.is_sent && !(is_past && (sent.is_new_input || entry.echo_tick != 0));
  });
  if (known == nullptr) return false;
  known->value_hash = sent.effect.value_hash;
  known->sequence = sent.sequence;
  known->is_sent = true;
  return true;
}

std::vector<std::string> EffectLedger::take_news() {
  std::vector<Sent> unknown;
  for (Sent& sent : std::exchange(sent_, {})) {
    if (!claim(sent, Likeness::kSameValue)) unknown.push_back(std::move(sent));
  }
  std::vector<std::string> news;
  for (Sent& sent : unknown) {
    if (claim(sent, Likeness::kSameName) || entries_.size() >= kMostEffects) continue;
    entries_.push_back({sent.effect.name, sent.effect.value_hash, sent.sequence});
    news.push_back(std::move(sent.effect.message));
  }
  return news;
}

std::optional<std::string> EffectLedger::add_echo(Effect echo, std::uint32_t tick) {
  const std::int64_t likely = std::int64_t{last_input_} + tick - tick_;
  const auto sequence = static_cast<std::uint32_t>(std::max<std::int64_t>(likely, 0));
  const auto lacks_echo = [](const Entry& entry) { return entry.echo_tick == 0; };
  const auto lacks_true_echo = [&](const Entry& entry) {
    return lacks_echo(entry) || entry.doubtful_echo;
  };
  if (Entry* same = nearest(echo, sequence, Likeness::kSameValue, lacks_true_echo)) {
    same->echo_tick = tick;
    return std::exchange(same->doubtful_echo, std::nullopt);
  }
  if (Entry* similar = nearest(echo, sequence, Likeness::kSameName, lacks_echo)) {
    similar->echo_tick = tick;
    similar->doubtful_echo = std::move(echo.message);
    return std::nullopt;
  }
  if (tick > tick_ && entries_.size() < kMostEffects) {
    entries_.push_back({echo.name, echo.value_hash, sequence, false, tick});
  }
  return std::move(echo.message);
}

}  // namespace sidestep::client
