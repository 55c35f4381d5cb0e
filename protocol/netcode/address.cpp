#include "protocol/netcode/address.hpp"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sodium.h>

#include <bit>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"

namespace sidestep::protocol::netcode {

std::optional<Address> Address::parse(std::string_view ip, std::uint16_t port) {
  const std::optional<IpAddress> host = parse_ip_address(ip);
  return host ? std::optional{Address{*host, port}} : std::nullopt;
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
    sockaddr_in in{.sin_family = AF_INET, .sin_port = htons(port_)};
    std::memcpy(&in.sin_addr, ip().data(), sizeof in.sin_addr);
    std::memcpy(&out, &in, sizeof in);
    return sizeof in;
  }
  const sockaddr_in6 in{.sin6_family = AF_INET6,
                        .sin6_port = htons(port_),
                        .sin6_addr = std::bit_cast<in6_addr>(host_.bytes)};
  std::memcpy(&out, &in, sizeof in);
  return sizeof in;
}

std::span<const std::uint8_t> Address::ip() const {
  return Bytes{host_.bytes}.last(is_v4() ? sizeof(V4) : sizeof(V6));
}

std::string to_string(const Address& address) {
  const std::string ip = to_string(address.host());
  return (address.is_v4() ? ip : '[' + ip + ']') + ':' + std::to_string(address.port());
}

std::vector<Address> look_up(const std::string& host, int port) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  const int failure = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
  if (failure != 0) throw std::runtime_error{gai_strerror(failure)};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{found, freeaddrinfo};
  std::vector<Address> addresses;
  for (; found != nullptr; found = found->ai_next) {
    addresses.push_back(Address::from_sockaddr(*found->ai_addr));
  }
  return addresses;
}

AddressHash::AddressHash() { fill_random(key_); }

std::size_t AddressHash::operator()(const Address& address) const {
  std::array<std::uint8_t, 18> bytes;
  ByteWriter{bytes}.bytes(address.host().bytes).number(address.port());
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash;
  crypto_shorthash(hash.data(), bytes.data(), bytes.size(), key_.data());
  return static_cast<std::size_t>(std::bit_cast<std::uint64_t>(hash));
}

}  // namespace sidestep::protocol::netcode
