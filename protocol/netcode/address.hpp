#pragma once

#include <sys/socket.h>

#include <cstddef>
#include <span>
#include <vector>

#include "protocol/ip_address.hpp"

namespace sidestep::protocol::netcode {

/// An IP address and a port. An IPv4 address equals its v4-mapped IPv6 form.
class Address {
 public:
  using V4 = std::array<std::uint8_t, 4>;
  using V6 = std::array<std::uint8_t, 16>;

  /// [::]:0
  constexpr Address() = default;
  constexpr Address(const IpAddress& host, std::uint16_t port) : host_{host}, port_{port} {}
  /// Both take the bytes in written order.
  static Address v4(const V4& ip, std::uint16_t port) { return {IpAddress::v4(ip), port}; }
  static Address v6(const V6& ip, std::uint16_t port) { return {IpAddress{ip}, port}; }
  /// `ip` is as for `parse_ip_address`.
  static std::optional<Address> parse(std::string_view ip, std::uint16_t port);
  /// `address` must be AF_INET or AF_INET6.
  static Address from_sockaddr(const sockaddr& address);

  /// Returns the length. A dual-stack IPv6 socket needs `mapped` to reach an IPv4 address.
  std::uint32_t to_sockaddr(sockaddr_storage& out, bool mapped = false) const;

  [[nodiscard]] const IpAddress& host() const { return host_; }
  [[nodiscard]] bool is_v4() const { return host_.is_v4(); }
  /// 4 or 16 bytes, in written order.
  [[nodiscard]] std::span<const std::uint8_t> ip() const;
  [[nodiscard]] std::uint16_t port() const { return port_; }

  friend bool operator==(const Address&, const Address&) = default;

 private:
  IpAddress host_;
  std::uint16_t port_ = 0;
};

/// "127.0.0.1:7777" or "[::1]:7777".
std::string to_string(const Address& address);

/// The addresses of a name or an IP address, which may take a while. Throws std::runtime_error,
/// with the resolver's own words.
std::vector<Address> look_up(const std::string& host, int port);

/// SipHash under a random key, so that senders cannot choose addresses that collide.
class AddressHash {
 public:
  AddressHash();
  std::size_t operator()(const Address& address) const;

 private:
  std::array<std::uint8_t, 16> key_{};
};

}  // namespace sidestep::protocol::netcode
