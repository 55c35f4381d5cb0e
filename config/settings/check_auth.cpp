#include "config/settings/check_auth.hpp"

#include <unistd.h>

#include "protocol/ip_address.hpp"
#include "protocol/url.hpp"

namespace sidestep::config {
namespace {

/// One token is all that it takes to guess at a secret, offline (RFC 7518, 3.2).
constexpr std::size_t kLeastJwtSecretBytes = 32;

bool is_safe_from_tampering(const protocol::Url& url) {
  const std::optional<protocol::IpAddress> address = protocol::parse_ip_address(url.place.host);
  return url.scheme == "https" || url.place.host == "localhost" ||
         (address && address->is_loopback());
}

}  // namespace

void check_auth(SettingsReport& report) {
  const AuthSettings& auth = report.settings.auth;
  const auto fault = [&](const char* setting, const char* why) {
    report.faults.emplace_back(SourcePosition{setting}, why);
  };
  if (!auth.jwt_secret.empty() && auth.jwt_secret.size() < kLeastJwtSecretBytes) {
    fault("auth.jwt_secret", "it needs at least 32 bytes; `openssl rand -hex 32` makes one");
  }
  if (auth.jwt_secret.starts_with("-----BEGIN") || auth.jwt_secret.starts_with("{\"")) {
    fault("auth.jwt_secret",
          "it must be a shared secret, and not a key in PEM or JSON; for public keys, set "
          "auth.jwks_url");
  }
  if (!auth.ca_file.empty() && access(auth.ca_file.c_str(), R_OK) != 0) {
    fault("auth.ca_file", "it must name a readable file");
  }
  if (const std::optional<protocol::Url> url = protocol::parse_url(auth.jwks_url)) {
    if (!is_safe_from_tampering(*url)) {
      fault("auth.jwks_url",
            "it must be https, unless it is on loopback, since whoever can change the keys can "
            "join as anyone");
    }
    if (auth.issuer.empty() || auth.audience.empty()) {
      fault("auth.jwks_url",
            "it needs auth.issuer and auth.audience, since a provider's keys may sign other "
            "people's tokens too");
    }
  } else if (auth.jwt_secret.empty() && (!auth.issuer.empty() || !auth.audience.empty())) {
    fault(auth.issuer.empty() ? "auth.audience" : "auth.issuer",
          "it needs auth.jwt_secret or auth.jwks_url, to check tokens with");
  }
}

}  // namespace sidestep::config
