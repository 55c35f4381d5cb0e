#include "server/http/address_rate_limiter.hpp"

#include <algorithm>

namespace sidestep::server {

protocol::IpAddress rate_limit_key(protocol::IpAddress address) {
  if (!address.is_v4()) std::fill(address.bytes.begin() + 8, address.bytes.end(), 0);
  return address;
}

AddressRateLimiter::AddressRateLimiter(int per_second, std::size_t max_addresses)
    : fresh_{std::max(per_second, 1)}, max_addresses_{std::max<std::size_t>(max_addresses, 1)} {}

bool AddressRateLimiter::allow(protocol::IpAddress address, Time now) {
  address = rate_limit_key(address);
  const auto [known, is_new] = index_.try_emplace(address);
  if (is_new) known->second = by_silence_.insert(by_silence_.end(), {address, fresh_});
  by_silence_.splice(by_silence_.end(), by_silence_, known->second);

  const bool allowed = by_silence_.back().limiter.spend(now);

  // An address that has rested is no different from a stranger.
  while (index_.size() > max_addresses_ || by_silence_.front().limiter.rested(now)) {
    index_.erase(by_silence_.front().address);
    by_silence_.pop_front();
  }
  return allowed;
}

}  // namespace sidestep::server
