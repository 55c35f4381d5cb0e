#pragma once

#include <limits>

#include "config/settings/settings.hpp"
#include "protocol/ip_address.hpp"

namespace sidestep::server {

/// Shares one port's connections, and the I/O thread's time, among addresses. An IPv6 /64 counts
/// as one address. Loopback and trusted proxies are held only to the port's own limit.
class ConnectionLimiter {
 public:
  /// The reads and writes that one address may start between two calls of `refill`.
  static constexpr int kTurns = 400;

  ConnectionLimiter(const config::Limits& limits, std::vector<protocol::IpRange> trusted_proxies)
      : most_connections_{limits.connections},
        most_per_address_{limits.connections_per_address},
        trusted_proxies_{std::move(trusted_proxies)} {}

  /// The most sockets that the port may hold, those that it is refusing included.
  void set_descriptors(int descriptors) { descriptors_ = descriptors; }

  /// Whether to keep a new socket at all, if only to say why it is refused.
  [[nodiscard]] bool may_hold(const protocol::IpAddress& address) const;

  void add(const protocol::IpAddress& address);
  void remove(const protocol::IpAddress& address);

  /// Which limit the connections that were added have passed, in words for the client.
  [[nodiscard]] std::optional<std::string> port_excess() const;
  [[nodiscard]] std::optional<std::string> address_excess(const protocol::IpAddress& address) const;

  /// False if the address must wait for `refill`.
  [[nodiscard]] bool spend(const protocol::IpAddress& address, int turns);
  void refill() { turns_spent_.clear(); }

 private:
  [[nodiscard]] std::optional<protocol::IpAddress> key_of(const protocol::IpAddress& address) const;
  [[nodiscard]] int held_by(const protocol::IpAddress& address) const;
  [[nodiscard]] int port_limit() const;
  [[nodiscard]] int address_limit() const;

  int most_connections_;
  int most_per_address_;
  std::vector<protocol::IpRange> trusted_proxies_;
  int descriptors_ = std::numeric_limits<int>::max();
  int held_ = 0;
  std::map<protocol::IpAddress, int> held_by_;
  std::map<protocol::IpAddress, int> turns_spent_;
};

}  // namespace sidestep::server
