#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sidestep::config {

/// An IPv6 address, or an IPv4 one in its mapped form (::ffff:a.b.c.d).
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] bool is_v4() const;
  [[nodiscard]] bool is_loopback() const;
  friend auto operator<=>(const IpAddress&, const IpAddress&) = default;
};

/// "192.0.2.1", "2001:db8::1" or "[2001:db8::1]".
std::optional<IpAddress> parse_ip_address(std::string_view text);

/// Without brackets, and dotted if it is IPv4.
std::string to_string(const IpAddress& address);

struct IpRange {
  IpAddress first;
  int prefix_bits = 128;  ///< Of the 128, also for IPv4.

  [[nodiscard]] bool contains(const IpAddress& address) const;
};

/// "10.0.0.0/8", "fd00::/8", or one address.
std::optional<IpRange> parse_ip_range(std::string_view text);

struct HostPort {
  std::string host;  ///< A name in lower case, or an address without brackets.
  int port = 0;      ///< 0: none was given.

  friend bool operator==(const HostPort&, const HostPort&) = default;
};

/// "game.example", "game.example:7777", "[::1]:7777" or "::1". What it accepts is safe in a URL.
std::optional<HostPort> parse_host_port(std::string_view text);

/// As it stands in a URL: IPv6 in brackets, and the port unless it is 0.
std::string to_string(const HostPort& place);

/// "scheme://host[:port]" in lower case and without the scheme's default port, as browsers send
/// it. Nothing if `url` does not start that way. A path is dropped.
std::optional<std::string> origin_of(std::string_view url);

}  // namespace sidestep::config
