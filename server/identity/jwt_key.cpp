#include "server/identity/jwt_key.hpp"

#include <cjose/jws.h>
#include <sodium.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

namespace sidestep::server {
namespace {

constexpr std::size_t kLeastRsaBits = 2048;

JwtKey cjose_jwt_key(JwtKeyType type, cjose_jwk_t* owned) {
  const std::shared_ptr<cjose_jwk_t> key{owned, cjose_jwk_release};
  const auto check = [key](const Jwt& token) {
    const std::unique_ptr<cjose_jws_t, void (*)(cjose_jws_t*)> imported{
        cjose_jws_import(token.text.data(), token.text.size(), nullptr), cjose_jws_release};
    return cjose_jws_verify(imported.get(), key.get(), nullptr);
  };
  return {.type = type, .check_signature = check};
}

/// Empty unless it is a string.
std::string jwk_text(const nlohmann::json& jwk, const char* name) {
  const auto member = jwk.find(name);
  return member != jwk.end() && member->is_string() ? member->get<std::string>() : "";
}

/// Empty unless it is base64. Some providers pad it, or use the standard alphabet.
std::vector<std::uint8_t> jwk_bytes(const nlohmann::json& jwk, const char* name) {
  std::string text = jwk_text(jwk, name);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return from_base64url(text).value_or(std::vector<std::uint8_t>{});
}

std::optional<JwtKey> read_rsa_jwk(const nlohmann::json& jwk) {
  std::vector<std::uint8_t> modulus = jwk_bytes(jwk, "n");
  std::vector<std::uint8_t> exponent = jwk_bytes(jwk, "e");
  if (modulus.empty() || exponent.empty()) return std::nullopt;
  cjose_jwk_rsa_keyspec numbers{};
  numbers.n = modulus.data();
  numbers.nlen = modulus.size();
  numbers.e = exponent.data();
  numbers.elen = exponent.size();
  cjose_jwk_t* made = cjose_jwk_create_RSA_spec(&numbers, nullptr);
  if (made == nullptr) return std::nullopt;
  const JwtKey key = cjose_jwt_key(JwtKeyType::kRsa, made);
  return cjose_jwk_get_keysize(made, nullptr) >= kLeastRsaBits ? std::optional{key} : std::nullopt;
}

std::optional<JwtKey> read_ec_jwk(const nlohmann::json& jwk, JwtKeyType type,
                                  cjose_jwk_ec_curve curve) {
  std::vector<std::uint8_t> x = jwk_bytes(jwk, "x");
  std::vector<std::uint8_t> y = jwk_bytes(jwk, "y");
  if (x.empty() || y.empty()) return std::nullopt;
  const cjose_jwk_ec_keyspec point{curve, nullptr, 0, x.data(), x.size(), y.data(), y.size()};
  cjose_jwk_t* made = cjose_jwk_create_EC_spec(&point, nullptr);
  return made != nullptr ? std::optional{cjose_jwt_key(type, made)} : std::nullopt;
}

// cjose does not have this algorithm.
std::optional<JwtKey> read_ed25519_jwk(const nlohmann::json& jwk) {
  const std::vector<std::uint8_t> point = jwk_bytes(jwk, "x");
  if (point.size() != crypto_sign_PUBLICKEYBYTES) return std::nullopt;
  const auto check = [point](const Jwt& token) {
    return crypto_sign_verify_detached(token.signature.data(),
                                       reinterpret_cast<const std::uint8_t*>(token.text.data()),
                                       token.text.rfind('.'), point.data()) == 0;
  };
  return JwtKey{.type = JwtKeyType::kEd25519, .check_signature = check};
}

std::optional<JwtKey> read_public_jwk(const nlohmann::json& jwk) {
  const std::string type = jwk_text(jwk, "kty");
  const std::string curve = jwk_text(jwk, "crv");
  if (type == "RSA") return read_rsa_jwk(jwk);
  if (type == "OKP" && curve == "Ed25519") return read_ed25519_jwk(jwk);
  if (type != "EC") return std::nullopt;
  if (curve == "P-256") return read_ec_jwk(jwk, JwtKeyType::kP256, CJOSE_JWK_EC_P_256);
  if (curve == "P-384") return read_ec_jwk(jwk, JwtKeyType::kP384, CJOSE_JWK_EC_P_384);
  if (curve == "P-521") return read_ec_jwk(jwk, JwtKeyType::kP521, CJOSE_JWK_EC_P_521);
  return std::nullopt;
}

bool is_for_signatures(const nlohmann::json& jwk) {
  const std::string use = jwk_text(jwk, "use");
  if (!use.empty()) return use == "sig";
  const auto operations = jwk.find("key_ops");
  return operations == jwk.end() || operations->empty() ||
         std::find(operations->begin(), operations->end(), "verify") != operations->end();
}

}  // namespace

bool JwtKey::suits(const Jwt& token) const {
  return type == token.algorithm.key_type &&
         (algorithm.empty() || algorithm == token.algorithm.name) &&
         (id.empty() || token.key_id.empty() || id == token.key_id);
}

bool JwtKey::has_signed(const Jwt& token) const {
  // Both libraries would read past the end of a signature that is too short.
  const std::size_t bytes = token.algorithm.signature_bytes;
  return suits(token) && (bytes == 0 || bytes == token.signature.size()) && check_signature(token);
}

JwtKey secret_jwt_key(std::string_view secret) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(secret.data());
  return cjose_jwt_key(JwtKeyType::kSecret,
                       cjose_jwk_create_oct_spec(bytes, secret.size(), nullptr));
}

JwksOutcome read_jwks(std::string_view text) {
  const nlohmann::json document = nlohmann::json::parse(text, nullptr, false);
  if (document.is_discarded()) return "the answer is not JSON in UTF-8";
  if (document.contains("jwks_uri")) {
    return R"(the answer is an OpenID configuration; set auth.jwks_url to its "jwks_uri")";
  }
  const auto listed = document.find("keys");
  if (listed == document.end() || !listed->is_array()) {
    return R"(the answer is not a JWKS, which has an array named "keys")";
  }
  std::vector<JwtKey> keys;
  for (const nlohmann::json& jwk : *listed) {
    std::optional<JwtKey> key = is_for_signatures(jwk) ? read_public_jwk(jwk) : std::nullopt;
    if (!key) continue;
    key->id = jwk_text(jwk, "kid");
    key->algorithm = jwk_text(jwk, "alg");
    keys.push_back(std::move(*key));
  }
  return keys;
}

}  // namespace sidestep::server
