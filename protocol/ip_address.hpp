#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sidestep::protocol {

/// An IPv6 address, or an IPv4 one in its mapped form (::ffff:a.b.c.d).
struct IpAddress {
  std::array<std::uint8_t, 16> bytes{};  ///< In written order.

  static IpAddress v4(const std::array<std::uint8_t, 4>& ip) {
    return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, ip[0], ip[1], ip[2], ip[3]}};
  }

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

}  // namespace sidestep::protocol
