#pragma once

#include "protocol/netcode/packet.hpp"

namespace sidestep::protocol::netcode {

inline constexpr std::size_t kTagBytes = 16;
inline constexpr std::size_t kMaxAssociatedBytes = 32;

/// Picks libsodium's fastest code for this processor. Any thread may call it, any number of times.
void start_sodium();

void fill_random(Buffer out);

/// ChaCha20-Poly1305 (RFC 8439), with a nonce of four zeros and then `counter`. `plain` holds at
/// most kMaxPayloadBytes; `out` receives that many bytes and the tag.
void encrypt(Bytes plain, Bytes associated, std::uint64_t counter, const Key& key, Buffer out);

/// The reverse. `sealed` ends with its tag. On failure `out` is untouched.
[[nodiscard]] bool decrypt(Bytes sealed, Bytes associated, std::uint64_t counter, const Key& key,
                           Buffer out);

}  // namespace sidestep::protocol::netcode
