#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "server/identity/jwt.hpp"

// The keys that check tokens' signatures.

namespace sidestep::server {

struct JwtKey {
  JwtKeyType type = JwtKeyType::kSecret;
  std::string id;         ///< Empty: it may have signed a token that names any.
  std::string algorithm;  ///< Empty: any of its type.
  std::function<bool(const Jwt&)> check_signature;

  /// Whether the token's header allows that this key signed it.
  [[nodiscard]] bool suits(const Jwt& token) const;
  [[nodiscard]] bool has_signed(const Jwt& token) const;
};

JwtKey secret_jwt_key(std::string_view secret);

/// The keys of a JWKS (RFC 7517), or why it is not one.
using JwksOutcome = std::variant<std::vector<JwtKey>, std::string>;

/// Leaves out each key that is not public, not for signatures, weak, malformed or of an unknown
/// type, since a provider may list such keys for others.
JwksOutcome read_jwks(std::string_view text);

}  // namespace sidestep::server
