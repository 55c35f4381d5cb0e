#include "server/http/forwarded.hpp"

#include <algorithm>
#include <vector>

#include "config/files/words.hpp"

namespace sidestep::server {
namespace {

bool shows_a_proxy(const NamedValues& headers) {
  return std::ranges::any_of(headers, [](const auto& header) {
    const std::string& name = header.first;
    return name.starts_with("x-forwarded-") || name == "forwarded" || name == "x-real-ip" ||
           name == "via";
  });
}

/// Some proxies add the client's port.
std::optional<protocol::IpAddress> parse_hop(std::string_view text) {
  const std::optional<protocol::HostPort> place = protocol::parse_host_port(text);
  return place ? protocol::parse_ip_address(place->host) : std::nullopt;
}

}  // namespace

Requester identify_requester(const protocol::IpAddress& peer, const NamedValues& headers,
                             std::span<const protocol::IpRange> trusted_proxies) {
  const auto trusted = [&](const protocol::IpAddress& address) {
    return std::ranges::any_of(
        trusted_proxies, [&](const protocol::IpRange& range) { return range.contains(address); });
  };
  Requester requester{peer, peer.is_loopback() && !shows_a_proxy(headers)};
  if (!trusted(peer)) return requester;

  const std::vector<std::string_view> schemes = header_items(headers, "x-forwarded-proto");
  const std::string scheme = schemes.empty() ? "" : config::ascii_lower(schemes.front());
  requester.secure = scheme == "https" || scheme == "wss";

  std::vector<std::string_view> hops = header_items(headers, "x-forwarded-for");
  bool all_local = peer.is_loopback();
  for (; !hops.empty() && trusted(requester.address); hops.pop_back()) {
    const std::optional<protocol::IpAddress> hop = parse_hop(hops.back());
    all_local = all_local && hop && hop->is_loopback();
    requester.from_loopback = all_local;
    if (!hop) break;
    requester.address = *hop;
  }
  return requester;
}

}  // namespace sidestep::server
