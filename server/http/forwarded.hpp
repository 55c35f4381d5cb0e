#pragma once

#include <span>

#include "protocol/ip_address.hpp"
#include "server/http/message.hpp"

namespace sidestep::server {

struct Requester {
  protocol::IpAddress address;
  bool from_loopback = false;
  bool secure = false;
};

/// Who made a request that came from `peer`. X-Forwarded-For is followed from its right end for as
/// long as each hop is trusted, since anything further left is the client's own claim.
Requester identify_requester(const protocol::IpAddress& peer, const NamedValues& headers,
                             std::span<const protocol::IpRange> trusted_proxies);

}  // namespace sidestep::server
