#include "server/http/rate_limiter.hpp"

#include <algorithm>

namespace sidestep::server {

AddressRateLimiter::AddressRateLimiter(int per_second, std::size_t max_addresses)
    : cost_{Clock::duration{std::chrono::seconds{1}} / std::max(per_second, 1)},
      max_addresses_{std::max<std::size_t>(max_addresses, 1)} {}

bool AddressRateLimiter::allow(config::IpAddress address, Clock::time_point now) {
  if (!address.is_v4()) std::fill(address.bytes.begin() + 8, address.bytes.end(), 0);
  const auto [known, is_new] = index_.try_emplace(address);
  if (is_new) known->second = by_silence_.insert(by_silence_.end(), {address, now});
  by_silence_.splice(by_silence_.end(), by_silence_, known->second);

  Entry& entry = by_silence_.back();
  const Clock::time_point rested_at = std::max(entry.rested_at, now) + cost_;
  const bool allowed = rested_at <= now + std::chrono::seconds{1};
  if (allowed) entry.rested_at = rested_at;

  // An address that has rested is no different from a stranger.
  while (index_.size() > max_addresses_ || by_silence_.front().rested_at <= now) {
    index_.erase(by_silence_.front().address);
    by_silence_.pop_front();
  }
  return allowed;
}

}  // namespace sidestep::server
