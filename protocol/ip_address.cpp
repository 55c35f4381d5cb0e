#include "protocol/ip_address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>

namespace sidestep::protocol {
namespace {

constexpr std::size_t kMappedPrefixBytes = 12;

}  // namespace

bool IpAddress::is_v4() const {
  return std::equal(bytes.begin(), bytes.begin() + kMappedPrefixBytes, v4({}).bytes.begin());
}

bool IpAddress::is_loopback() const {
  constexpr IpAddress kLoopback6{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
  return is_v4() ? bytes[kMappedPrefixBytes] == 127 : *this == kLoopback6;
}

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  const std::string bare{bracketed ? text.substr(1, text.size() - 2) : text};
  if (bare.find('\0') != std::string::npos) return std::nullopt;
  if (IpAddress v6; inet_pton(AF_INET6, bare.c_str(), v6.bytes.data()) == 1) return v6;
  std::array<std::uint8_t, 4> v4{};
  if (bracketed || inet_pton(AF_INET, bare.c_str(), v4.data()) != 1) return std::nullopt;
  return IpAddress::v4(v4);
}

std::string to_string(const IpAddress& address) {
  char text[INET6_ADDRSTRLEN];
  return address.is_v4() ? inet_ntop(AF_INET, &address.bytes[kMappedPrefixBytes], text, sizeof text)
                         : inet_ntop(AF_INET6, address.bytes.data(), text, sizeof text);
}

bool IpRange::contains(const IpAddress& address) const {
  for (int byte = 0; byte * 8 < prefix_bits; ++byte) {
    const int free_bits = std::max(0, (byte + 1) * 8 - prefix_bits);
    if ((first.bytes[byte] ^ address.bytes[byte]) >> free_bits != 0) return false;
  }
  return true;
}

std::optional<IpRange> parse_ip_range(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<IpAddress> first = parse_ip_address(text.substr(0, slash));
  if (!first) return std::nullopt;
  if (slash == std::string_view::npos) return IpRange{*first};
  const int width = text.find(':') == std::string_view::npos ? 32 : 128;
  std::uint8_t bits = 0;
  const auto [end, failure] = std::from_chars(text.begin() + slash + 1, text.end(), bits);
  if (failure != std::errc{} || end != text.end() || bits > width) return std::nullopt;
  return IpRange{*first, 128 - width + bits};
}

}  // namespace sidestep::protocol
