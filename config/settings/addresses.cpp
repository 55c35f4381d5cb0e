#include "config/settings/addresses.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>

#include "config/settings/words.hpp"

namespace sidestep::config {
namespace {

constexpr std::array<std::uint8_t, 12> kMappedPrefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

std::optional<int> digits_up_to(std::string_view text, unsigned most) {
  unsigned value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc{} || end != text.end() || value > most) return std::nullopt;
  return static_cast<int>(value);
}

bool is_made_of(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
           punctuation.find(letter) != std::string_view::npos;
  });
}

}  // namespace

bool IpAddress::is_v4() const {
  return std::equal(kMappedPrefix.begin(), kMappedPrefix.end(), bytes.begin());
}

bool IpAddress::is_loopback() const {
  constexpr IpAddress kLoopback6{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
  return is_v4() ? bytes[kMappedPrefix.size()] == 127 : *this == kLoopback6;
}

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  const std::string bare{bracketed ? text.substr(1, text.size() - 2) : text};
  if (bare.find('\0') != std::string::npos) return std::nullopt;
  IpAddress address;
  if (inet_pton(AF_INET6, bare.c_str(), address.bytes.data()) == 1) return address;
  std::ranges::copy(kMappedPrefix, address.bytes.begin());
  if (bracketed || inet_pton(AF_INET, bare.c_str(), &address.bytes[kMappedPrefix.size()]) != 1) {
    return std::nullopt;
  }
  return address;
}

std::string to_string(const IpAddress& address) {
  char text[INET6_ADDRSTRLEN];
  return address.is_v4()
             ? inet_ntop(AF_INET, &address.bytes[kMappedPrefix.size()], text, sizeof text)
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
  const std::optional<int> bits = digits_up_to(text.substr(slash + 1), width);
  if (!bits) return std::nullopt;
  return IpRange{*first, 128 - width + *bits};
}

std::optional<HostPort> parse_host_port(std::string_view text) {
  if (const std::optional<IpAddress> whole = parse_ip_address(text)) {
    return HostPort{to_string(*whole)};
  }
  const std::size_t colon = text.rfind(':');
  const std::string host = ascii_lower(text.substr(0, colon));
  const std::optional<int> port =
      colon == std::string_view::npos ? 0 : digits_up_to(text.substr(colon + 1), 65535);
  if (!port) return std::nullopt;
  if (host.starts_with('[')) {
    const std::optional<IpAddress> address = parse_ip_address(host);
    return address ? std::optional{HostPort{to_string(*address), *port}} : std::nullopt;
  }
  constexpr std::size_t kLongestName = 253;
  if (host.size() > kLongestName || !is_made_of(host, "-._")) return std::nullopt;
  return HostPort{host, *port};
}

std::string to_string(const HostPort& place) {
  const bool is_v6 = place.host.find(':') != std::string::npos;
  const std::string host = is_v6 ? '[' + place.host + ']' : place.host;
  return place.port == 0 ? host : host + ':' + std::to_string(place.port);
}

std::optional<std::string> origin_of(std::string_view url) {
  const std::size_t marker = url.find("://");
  if (marker == std::string_view::npos) return std::nullopt;
  const std::string scheme = ascii_lower(url.substr(0, marker));
  const std::string_view rest = url.substr(marker + 3);
  std::optional<HostPort> place = parse_host_port(rest.substr(0, rest.find('/')));
  if (!place || !is_made_of(scheme, "+-.")) return std::nullopt;
  if (place->port == (scheme == "http" ? 80 : scheme == "https" ? 443 : 0)) place->port = 0;
  return scheme + "://" + to_string(*place);
}

}  // namespace sidestep::config
