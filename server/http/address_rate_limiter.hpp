#pragma once

#include <cstddef>
#include <list>
#include <map>

#include "protocol/ip_address.hpp"
#include "server/core/rate_limiter.hpp"

namespace sidestep::server {

/// What counts as one address: an IPv4 address, or an IPv6 /64, which any subscriber has whole.
protocol::IpAddress rate_limit_key(protocol::IpAddress address);

/// Allows each address `per_second` events a second, and a second's worth at once. An IPv6 /64
/// counts as one address. Past `max_addresses`, the one silent for longest is forgotten.
class AddressRateLimiter {
 public:
  explicit AddressRateLimiter(int per_second, std::size_t max_addresses = 65536);

  [[nodiscard]] bool allow(protocol::IpAddress address, Time now);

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
