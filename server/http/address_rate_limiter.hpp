#pragma once

#include <list>
#include <map>

#include "protocol/ip_address.hpp"
#include "server/core/rate_limiter.hpp"

namespace sidestep::server {

/// What counts as one address: an IPv4 address, or an IPv6 /64, which any subscriber has whole.
inline protocol::IpAddress rate_limit_key(protocol::IpAddress address) {
  if (!address.is_v4()) std::fill(address.bytes.begin() + 8, address.bytes.end(), 0);
  return address;
}

/// Allows each address `per_second` events a second, and a second's worth at once. An IPv6 /64
/// counts as one address. Past `max_addresses`, the one silent for longest is forgotten.
class AddressRateLimiter {
 public:
  explicit AddressRateLimiter(int per_second, std::size_t max_addresses = 65536)
      : fresh_{std::max(per_second, 1)}, max_addresses_{std::max<std::size_t>(max_addresses, 1)} {}

  [[nodiscard]] bool allow(protocol::IpAddress address, Time now) {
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

  [[nodiscard]] std::size_t addresses() const { return index_.size(); }

 private:
  struct Entry {
    protocol::IpAddress address;
    RateLimiter limiter;
  };

  RateLimiter fresh_;
  std::size_t max_addresses_;
  std::list<Entry> by_silence_;
  std::map<protocol::IpAddress, std::list<Entry>::iterator> index_;
};

}  // namespace sidestep::server
