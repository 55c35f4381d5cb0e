#include "protocol/netcode/token.hpp"

#include <sodium.h>

#include <stdexcept>
#include <utility>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"

namespace sidestep::protocol::netcode {
namespace {

constexpr std::uint8_t kIpv4 = 1;
constexpr std::uint8_t kIpv6 = 2;

using PlainPrivateToken = std::array<std::uint8_t, 1024 - kTagBytes>;
using PlainChallengeToken = std::array<std::uint8_t, 300 - kTagBytes>;

/// The standard writes an IPv6 address as eight little-endian groups.
Address::V6 swap_within_groups(Address::V6 ip) {
  for (std::size_t i = 0; i < ip.size(); i += 2) std::swap(ip[i], ip[i + 1]);
  return ip;
}

void write_terms(ByteWriter& out, const Terms& terms) {
  if (terms.addresses.empty() || terms.addresses.size() > kMaxTokenAddresses) {
    throw std::invalid_argument{"a connect token lists 1 to 32 addresses"};
  }
  out.number(static_cast<std::uint32_t>(terms.timeout_seconds));
  out.number(static_cast<std::uint32_t>(terms.addresses.size()));
  for (const Address& address : terms.addresses) {
    if (address.is_v4()) {
      out.number(kIpv4).bytes(address.ip());
    } else {
      out.number(kIpv6).bytes(swap_within_groups(address.host().bytes));
    }
    out.number(address.port());
  }
  out.bytes(terms.client_to_server).bytes(terms.server_to_client);
}

/// Both kinds of token have room for the longest list, so this never reads past the end.
bool read_terms(ByteReader& in, Terms& terms) {
  terms.timeout_seconds = static_cast<std::int32_t>(in.number<std::uint32_t>());
  const auto count = in.number<std::uint32_t>();
  if (count < 1 || count > kMaxTokenAddresses) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto family = in.number<std::uint8_t>();
    if (family == kIpv4) {
      const Address::V4 ip = in.bytes<4>();
      terms.addresses.push_back(Address::v4(ip, in.number<std::uint16_t>()));
    } else if (family == kIpv6) {
      const Address::V6 ip = swap_within_groups(in.bytes<16>());
      terms.addresses.push_back(Address::v6(ip, in.number<std::uint16_t>()));
    } else {
      return false;
    }
  }
  terms.client_to_server = in.bytes<32>();
  terms.server_to_client = in.bytes<32>();
  return true;
}

std::array<std::uint8_t, 29> token_associated_data(const Request& request) {
  std::array<std::uint8_t, 29> data;
  ByteWriter{data}.bytes(kVersionInfo).number(request.protocol_id).number(request.expires_at);
  return data;
}

}  // namespace

void seal_private_token(const PrivateToken& token, const Key& key, Request& request) {
  PlainPrivateToken plain{};
  ByteWriter out{plain};
  out.number(token.client_id);
  write_terms(out, token.terms);
  out.bytes(token.user_data);
  const auto associated = token_associated_data(request);
  crypto_aead_xchacha20poly1305_ietf_encrypt(request.sealed.data(), nullptr, plain.data(),
                                             plain.size(), associated.data(), associated.size(),
                                             nullptr, request.nonce.data(), key.data());
}

std::optional<PrivateToken> open_private_token(const Request& request, const Key& key) {
  PlainPrivateToken plain;
  const auto associated = token_associated_data(request);
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(
          plain.data(), nullptr, nullptr, request.sealed.data(), request.sealed.size(),
          associated.data(), associated.size(), request.nonce.data(), key.data()) != 0) {
    return std::nullopt;
  }
  ByteReader in{plain};
  PrivateToken token{.client_id = in.number<std::uint64_t>()};
  if (!read_terms(in, token.terms)) return std::nullopt;
  token.user_data = in.bytes<256>();
  return token;
}

TokenBytes write_connect_token(const ConnectToken& token) {
  const Request& request = token.request;
  TokenBytes bytes{};
  ByteWriter out{bytes};
  out.bytes(kVersionInfo).number(request.protocol_id).number(token.created_at);
  out.number(request.expires_at).bytes(request.nonce).bytes(request.sealed);
  write_terms(out, token.terms);
  return bytes;
}

std::optional<ConnectToken> read_connect_token(Bytes bytes) {
  if (bytes.size() != std::tuple_size_v<TokenBytes>) return std::nullopt;
  ByteReader in{bytes};
  if (in.bytes<kVersionInfo.size()>() != kVersionInfo) return std::nullopt;
  ConnectToken token;
  token.request.protocol_id = in.number<std::uint64_t>();
  token.created_at = in.number<std::uint64_t>();
  token.request.expires_at = in.number<std::uint64_t>();
  token.request.nonce = in.bytes<24>();
  token.request.sealed = in.bytes<1024>();
  if (token.created_at > token.request.expires_at || !read_terms(in, token.terms)) {
    return std::nullopt;
  }
  return token;
}

RequestBytes write_request(const Request& request) {
  RequestBytes bytes;
  ByteWriter out{bytes};
  out.number(std::uint8_t{0}).bytes(kVersionInfo).number(request.protocol_id);
  out.number(request.expires_at).bytes(request.nonce).bytes(request.sealed);
  return bytes;
}

std::variant<Drop, Request> read_request(Bytes datagram) {
  if (datagram.size() != std::tuple_size_v<RequestBytes> || datagram[0] != 0) {
    return Drop::kMalformed;
  }
  ByteReader in{datagram.subspan(1)};
  if (in.bytes<kVersionInfo.size()>() != kVersionInfo) return Drop::kWrongVersion;
  return Request{.protocol_id = in.number<std::uint64_t>(),
                 .expires_at = in.number<std::uint64_t>(),
                 .nonce = in.bytes<24>(),
                 .sealed = in.bytes<1024>()};
}

ChallengeBytes seal_challenge(std::uint64_t client_id, const UserData& user_data,
                              std::uint64_t counter, const Key& key) {
  PlainChallengeToken plain{};
  ByteWriter{plain}.number(client_id).bytes(user_data);
  ChallengeBytes body;
  ByteWriter{body}.number(counter);
  encrypt(plain, {}, counter, key, Buffer{body}.subspan(sizeof counter));
  return body;
}

std::optional<std::uint64_t> open_challenge(Bytes body, const Key& key) {
  if (body.size() != std::tuple_size_v<ChallengeBytes>) return std::nullopt;
  const auto counter = ByteReader{body}.number<std::uint64_t>();
  PlainChallengeToken plain;
  if (!decrypt(body.subspan(sizeof counter), {}, counter, key, plain)) return std::nullopt;
  return ByteReader{plain}.number<std::uint64_t>();
}

}  // namespace sidestep::protocol::netcode
