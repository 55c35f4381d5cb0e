#include "server/identity/jwt.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "config/files/words.hpp"
#include "server/identity/user_id.hpp"

namespace sidestep::server {
namespace {

constexpr auto kJwtAlgorithms = std::to_array<JwtAlgorithm>({
    {"HS256", JwtKeyType::kSecret, 32},
    {"HS384", JwtKeyType::kSecret, 48},
    {"HS512", JwtKeyType::kSecret, 64},
    {"RS256", JwtKeyType::kRsa, 0},
    {"RS384", JwtKeyType::kRsa, 0},
    {"RS512", JwtKeyType::kRsa, 0},
    {"PS256", JwtKeyType::kRsa, 0},
    {"PS384", JwtKeyType::kRsa, 0},
    {"PS512", JwtKeyType::kRsa, 0},
    {"ES256", JwtKeyType::kP256, 64},
    {"ES384", JwtKeyType::kP384, 96},
    {"ES512", JwtKeyType::kP521, 132},
    {"EdDSA", JwtKeyType::kEd25519, 64},
    {"Ed25519", JwtKeyType::kEd25519, 64},
});

/// A token is used as soon as it is made, perhaps by a clock that is ahead of ours.
constexpr double kNotBeforeLeewaySeconds = 30;
/// In the year 5138. A later time was meant as milliseconds, and would never come.
constexpr double kLatestExpirySeconds = 1e11;

using JwtFault = std::optional<std::string>;

/// Null if the part is anything but a JSON object in base64url.
nlohmann::json decode_jwt_part(std::string_view part) {
  const std::vector<std::uint8_t> bytes =
      from_base64url(part).value_or(std::vector<std::uint8_t>{});
  nlohmann::json object =
      nlohmann::json::parse(std::string{bytes.begin(), bytes.end()}, nullptr, false);
  if (!object.is_object()) object = nullptr;
  return object;
}

JwtFault read_jwt_header(nlohmann::json& header, const config::AuthSettings& auth, Jwt& token) {
  const auto is_accepted = [&](const JwtAlgorithm& algorithm) {
    return !(algorithm.key_type == JwtKeyType::kSecret ? auth.jwt_secret : auth.jwks_url).empty();
  };
  std::vector<std::string_view> accepted;
  for (const JwtAlgorithm& algorithm : kJwtAlgorithms) {
    if (!is_accepted(algorithm)) continue;
    accepted.push_back(algorithm.name);
    if (header["alg"] == algorithm.name) token.algorithm = algorithm;
  }
  if (token.algorithm.name.empty()) {
    return R"(the token's algorithm, "alg", must be one of )" + config::join_with(accepted, ", ");
  }
  if (header.contains("crit"))
    return R"(the token needs an extension, "crit", that is unknown here)";
  if (header["kid"].is_null()) return std::nullopt;
  if (!header["kid"].is_string()) return R"(the token's "kid" must be a string)";
  header["kid"].get_to(token.key_id);
  return std::nullopt;
}

JwtFault check_jwt_times(nlohmann::json& claims, double now) {
  const nlohmann::json& expires = claims["exp"];
  if (!expires.is_number()) return R"(the token must have an expiry, "exp", that is a number)";
  if (expires.get<double>() <= now) return "the token has expired";
  if (expires.get<double>() > kLatestExpirySeconds) {
    return R"(the token's "exp" must be in seconds, not milliseconds)";
  }
  const nlohmann::json& starts = claims["nbf"];
  if (starts.is_null()) return std::nullopt;
  if (!starts.is_number()) return R"(the token's "nbf" must be a number)";
  if (starts.get<double>() <= now + kNotBeforeLeewaySeconds) return std::nullopt;
  return R"(the token is not valid yet, by its "nbf")";
}

JwtFault check_jwt_parties(nlohmann::json& claims, const config::AuthSettings& auth) {
  if (!auth.issuer.empty() && claims["iss"] != auth.issuer) {
    return fmt::format(R"(the token's "iss" is not auth.issuer ({}))", auth.issuer);
  }
  const nlohmann::json& audience = claims["aud"];
  if (auth.audience.empty()) {
    // It may be meant for another service that has the same secret (RFC 7519, 4.1.3).
    if (audience.is_null()) return std::nullopt;
    return R"(the token has an audience, "aud", but the server has no auth.audience)";
  }
  const auto is_ours = [&](const nlohmann::json& name) { return name == auth.audience; };
  if (audience.is_array() ? std::any_of(audience.begin(), audience.end(), is_ours)
                          : is_ours(audience)) {
    return std::nullopt;
  }
  return fmt::format(R"(the token's "aud" does not name auth.audience ({}))", auth.audience);
}

JwtFault read_jwt_subject(nlohmann::json& claims, Jwt& token) {
  if (!claims["sub"].is_string())
    return R"(the token must have a subject, "sub", that is a string)";
  const JwtFault fault = find_account_id_fault(claims["sub"].get_to(token.subject));
  return fault ? R"(the token's "sub" )" + *fault : fault;
}

}  // namespace

bool looks_like_jwt(std::string_view text) { return std::ranges::count(text, '.') == 2; }

std::variant<Jwt, Refusal> read_jwt(std::string_view text, const config::AuthSettings& auth,
                                    double unix_seconds) {
  if (!looks_like_jwt(text)) {
    return Refusal{Cause::kInvalidToken, "the token is not a JWT, which has three parts"};
  }
  const std::vector<std::string_view> parts = config::split_on(text, '.');
  nlohmann::json header = decode_jwt_part(parts[0]);
  nlohmann::json claims = decode_jwt_part(parts[1]);
  std::optional<std::vector<std::uint8_t>> signature = from_base64url(parts[2]);
  if (header.is_null() || claims.is_null() || !signature) {
    return Refusal{Cause::kInvalidToken,
                   "the token is not a JWT: its parts must be two JSON objects and a signature, "
                   "each in base64url"};
  }
  Jwt token{.text = std::string{text}, .algorithm = {}, .signature = std::move(*signature)};
  JwtFault fault = read_jwt_header(header, auth, token);
  if (!fault) fault = check_jwt_times(claims, unix_seconds);
  if (!fault) fault = check_jwt_parties(claims, auth);
  if (!fault) fault = read_jwt_subject(claims, token);
  if (fault) return Refusal{Cause::kInvalidToken, std::move(*fault)};
  return token;
}

std::optional<std::vector<std::uint8_t>> from_base64url(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size() + 1);
  std::size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, sodium_base64_VARIANT_URLSAFE_NO_PADDING) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace sidestep::server
