#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "config/settings/settings.hpp"
#include "server/core/refusal.hpp"

// Reading a JSON Web Token (RFC 7519). No refusal repeats any part of one.

namespace sidestep::server {

enum class JwtKeyType { kSecret, kRsa, kP256, kP384, kP521, kEd25519 };

struct JwtAlgorithm {
  std::string_view name;
  JwtKeyType key_type;
  std::size_t signature_bytes;  ///< For RSA it depends on the key, and this is 0.
};

/// A token whose claims are in order. They mean nothing until a JwtKey has verified it.
struct Jwt {
  std::string text;
  JwtAlgorithm algorithm;
  std::string key_id;  ///< Empty if it names none.
  std::vector<std::uint8_t> signature;
  std::string subject;
};

/// Whether it is meant to be a JWT, however faulty it is.
bool looks_like_jwt(std::string_view text);

/// Checks all but the signature: the form, the algorithm, the times, the issuer, the audience and
/// the subject.
std::variant<Jwt, Refusal> read_jwt(std::string_view text, const config::AuthSettings& auth,
                                    double unix_seconds);

/// The URL-safe alphabet, with no padding.
std::optional<std::vector<std::uint8_t>> from_base64url(std::string_view text);

}  // namespace sidestep::server
