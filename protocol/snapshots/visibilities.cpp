#include "protocol/snapshots/visibilities.hpp"

namespace sidestep::protocol {

void Visibilities::set(std::uint32_t index, Visibility visibility, std::uint32_t tick) {
  const bool special = !visibility.limits.empty() || visibility.always;
  if (index >= all_.size()) {
    if (!special && visibility.team.empty()) return;
    all_.resize(index + 1);
    special_.resize(index + 1);
    limits_ticks_.resize(index + 1);
  }
  if (visibility.limits != all_[index].limits) limits_ticks_[index] = tick;
  if (visibility.always != all_[index].always || visibility.team != all_[index].team) {
    listings_are_stale_ = true;
    always_tick_ = tick;
  }
  if (special_[index] != special) special ? ++special_count_ : --special_count_;
  special_[index] = special;
  all_[index] = std::move(visibility);
}

void Visibilities::index_audiences() {
  if (!listings_are_stale_) return;
  listings_are_stale_ = false;
  listings_.clear();
  for (std::uint32_t index = 0; index < all_.size(); ++index) {
    const std::optional<Audience>& always = all_[index].always;
    if (!always) continue;
    listings_.emplace_back(always->owner, index);
    if (always->everyone) listings_.emplace_back(kEveryoneKey, index);
    if (!always->team.empty()) listings_.emplace_back(key_of(always->team), index);
    for (const std::uint32_t player : always->players) listings_.emplace_back(player, index);
  }
  std::ranges::sort(listings_);
}

const Visibility& Visibilities::of(std::uint32_t index) const {
  static const Visibility kUsual;
  return index < all_.size() ? all_[index] : kUsual;
}

std::uint64_t Visibilities::key_of(const std::string& team) {
  return std::hash<std::string>{}(team);
}

}  // namespace sidestep::protocol
