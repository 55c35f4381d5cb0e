#include "server/core/secret.hpp"

#include <sodium.h>

namespace sidestep::server {

std::string make_secret() {
  std::array<unsigned char, kSecretLength / 2> bytes{};
  randombytes_buf(bytes.data(), bytes.size());
  std::array<char, kSecretLength + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), bytes.data(), bytes.size());
}

std::string make_room_code() {
  constexpr std::string_view kAlphabet = "BCDFGHJKMNPQRSTVWXZ23456789";
  std::string code(8, ' ');
  for (char& letter : code) {
    letter = kAlphabet[randombytes_uniform(static_cast<std::uint32_t>(kAlphabet.size()))];
  }
  return code;
}

Digest digest_of(std::string_view secret) {
  Digest digest{};
  crypto_generichash(digest.data(), digest.size(),
                     reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), nullptr,
                     0);
  return digest;
}

std::string to_hex(const Digest& digest) {
  std::array<char, 2 * sizeof(Digest) + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), digest.data(), digest.size());
}

std::uint64_t random_seed() {
  std::uint64_t seed = 0;
  randombytes_buf(&seed, sizeof seed);
  return seed;
}

}  // namespace sidestep::server
