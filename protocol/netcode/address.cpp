#include "protocol/netcode/address.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sodium.h>
#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"

namespace sidestep::protocol::netcode {
namespace {

constexpr std::array<std::uint8_t, 12> kMappedPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

}  // namespace

Address Address::v4(const V4& ip, std::uint16_t port) {
  V6 mapped;
  ByteWriter{mapped}.bytes(kMappedPrefix).bytes(ip);
  return v6(mapped, port);
}

Address Address::v6(const V6& ip, std::uint16_t port) {
  Address address;
  address.ip_ = ip;
  address.port_ = port;
  return address;
}

std::optional<Address> Address::parse(std::string_view ip, std::uint16_t port) {
  if (ip.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string text{ip};
  if (V4 bytes; inet_pton(AF_INET, text.c_str(), bytes.data()) == 1) return v4(bytes, port);
  if (V6 bytes; inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1) return v6(bytes, port);
  return std::nullopt;
}

Address Address::from_sockaddr(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    const auto& in = reinterpret_cast<const sockaddr_in&>(address);
    return v4(std::bit_cast<V4>(in.sin_addr), ntohs(in.sin_port));
  }
  const auto& in = reinterpret_cast<const sockaddr_in6&>(address);
  return v6(std::bit_cast<V6>(in.sin6_addr), ntohs(in.sin6_port));
}

std::uint32_t Address::to_sockaddr(sockaddr_storage& out, bool mapped) const {
  if (is_v4() && !mapped) {
    sockaddr_in in{};
    in.sin_family = AF_INET;
    in.sin_port = htons(port_);
    std::memcpy(&in.sin_addr, ip().data(), sizeof in.sin_addr);
    std::memcpy(&out, &in, sizeof in);
    return sizeof in;
  }
  sockaddr_in6 in{};
  in.sin6_family = AF_INET6;
  in.sin6_port = htons(port_);
  in.sin6_addr = std::bit_cast<in6_addr>(ip_);
  std::memcpy(&out, &in, sizeof in);
  return sizeof in;
}

bool Address::is_v4() const {
  return std::equal(kMappedPrefix.begin(), kMappedPrefix.end(), ip_.begin());
}

std::span<const std::uint8_t> Address::ip() const {
  return Bytes{ip_}.subspan(is_v4() ? kMappedPrefix.size() : 0);
}

std::string to_string(const Address& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address.is_v4() ? AF_INET : AF_INET6, address.ip().data(), text.data(), text.size());
  const std::string ip{text.data()};
  return (address.is_v4() ? ip : '[' + ip + ']') + ':' + std::to_string(address.port());
}

AddressHash::AddressHash() { fill_random(key_); }

std::size_t AddressHash::operator()(const Address& address) const {
  std::array<std::uint8_t, 18> bytes;
  ByteWriter{bytes}.bytes(address.ip_).number(address.port_);
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash;
  crypto_shorthash(hash.data(), bytes.data(), bytes.size(), key_.data());
  return static_cast<std::size_t>(std::bit_cast<std::uint64_t>(hash));
}

}  // namespace sidestep::protocol::netcode
