#include "server/http/connection_limiter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/http/address_rate_limiter.hpp"

namespace sidestep::server {
namespace {

// So many connections past a limit are told why. Any more are closed without a word.
constexpr int kMostBeingRefused = 256;
constexpr int kMostBeingRefusedPerAddress = 16;

}  // namespace

bool ConnectionLimiter::may_hold(const protocol::IpAddress& address) const {
  // Those being refused take up the port's connections too, so they must leave others some.
  const int refusable = std::min(kMostBeingRefusedPerAddress, port_limit() / 4);
  return held_ < std::min(descriptors_, port_limit() + kMostBeingRefused) &&
         held_by(address) < address_limit() + refusable;
}

void ConnectionLimiter::add(const protocol::IpAddress& address) {
  ++held_;
  if (const auto key = key_of(address)) ++held_by_[*key];
}

void ConnectionLimiter::remove(const protocol::IpAddress& address) {
  --held_;
  if (const auto key = key_of(address); key && --held_by_.at(*key) == 0) held_by_.erase(*key);
}

std::optional<std::string> ConnectionLimiter::port_excess() const {
  if (held_ <= port_limit()) return std::nullopt;
  if (port_limit() == most_connections_) {
    return fmt::format("over limits.connections ({})", most_connections_);
  }
  return fmt::format("the server's limit on descriptors leaves this port only {} connections",
                     port_limit());
}

std::optional<std::string> ConnectionLimiter::address_excess(
    const protocol::IpAddress& address) const {
  if (held_by(address) <= address_limit()) return std::nullopt;
  return fmt::format("over limits.connections_per_address ({})", address_limit());
}

bool ConnectionLimiter::spend(const protocol::IpAddress& address, int turns) {
  const std::optional<protocol::IpAddress> key = key_of(address);
  if (!key) return true;
  int& spent = turns_spent_[*key];
  if (spent >= kTurns) return false;
  spent += turns;
  return true;
}

std::optional<protocol::IpAddress> ConnectionLimiter::key_of(
    const protocol::IpAddress& address) const {
  const auto has_it = [&](const protocol::IpRange& range) { return range.contains(address); };
  if (address.is_loopback() || std::ranges::any_of(trusted_proxies_, has_it)) return std::nullopt;
  return rate_limit_key(address);
}

int ConnectionLimiter::held_by(const protocol::IpAddress& address) const {
  const std::optional<protocol::IpAddress> key = key_of(address);
  const auto found = key ? held_by_.find(*key) : held_by_.end();
  return found == held_by_.end() ? 0 : found->second;
}

int ConnectionLimiter::port_limit() const {
  return std::min(most_connections_, descriptors_ - std::min(kMostBeingRefused, descriptors_ / 8));
}

int ConnectionLimiter::address_limit() const {
  return std::max(1, std::min(most_per_address_, port_limit() / 2));
}

}  // namespace sidestep::server
