#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace sidestep::server {

/// What the server keeps in place of a secret.
using Digest = std::array<std::uint8_t, 32>;

inline constexpr std::size_t kSecretLength = 32;

/// 128 random bits, in hexadecimal.
std::string make_secret();

/// Eight capitals and digits, with no vowel and none that looks like another: 38 random bits.
std::string make_room_code();

Digest digest_of(std::string_view secret);

std::string to_hex(const Digest& digest);

std::uint64_t random_seed();

}  // namespace sidestep::server
