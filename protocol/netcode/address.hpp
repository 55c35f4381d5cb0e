#pragma once

#include <sys/socket.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sidestep::protocol::netcode {

/// An IP address and a port. An IPv4 address equals its v4-mapped IPv6 form.
class Address {
 public:
  using V4 = std::array<std::uint8_t, 4>;
  using V6 = std::array<std::uint8_t, 16>;

  /// [::]:0
  constexpr Address() = default;
  /// Both take the bytes in written order.
  static Address v4(const V4& ip, std::uint16_t port);
  static Address v6(const V6& ip, std::uint16_t port);
  /// `ip` is numeric and has no brackets: "127.0.0.1" or "::1".
  static std::optional<Address> parse(std::string_view ip, std::uint16_t port);
  /// `address` must be AF_INET or AF_INET6.
  static Address from_sockaddr(const sockaddr& address);

  /// Returns the length. A dual-stack IPv6 socket needs `mapped` to reach an IPv4 address.
  std::uint32_t to_sockaddr(sockaddr_storage& out, bool mapped = false) const;

  [[nodiscard]] bool is_v4() const;
  /// 4 or 16 bytes, in written order.
  [[nodiscard]] std::span<const std::uint8_t> ip() const;
  [[nodiscard]] std::uint16_t port() const { return port_; }

  friend bool operator==(const Address&, const Address&) = default;

 private:
  friend class AddressHash;

  V6 ip_{};
  std::uint16_t port_ = 0;
};

/// "127.0.0.1:7777" or "[::1]:7777".
std::string to_string(const Address& address);

/// SipHash under a random key, so that senders cannot choose addresses that collide.
class AddressHash {
 public:
  AddressHash();
  std::size_t operator()(const Address& address) const;

 private:
  std::array<std::uint8_t, 16> key_{};
};

}  // namespace sidestep::protocol::netcode
