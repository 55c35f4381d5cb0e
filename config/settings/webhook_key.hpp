#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "protocol/base64.hpp"

namespace sidestep::config {

/// The key that `webhook.secret` stands for. Empty if the secret is empty or malformed.
inline std::vector<std::uint8_t> webhook_key(std::string_view secret) {
  constexpr std::string_view kEncoded = "whsec_";
  if (!secret.starts_with(kEncoded)) return {secret.begin(), secret.end()};
  return protocol::from_base64(secret.substr(kEncoded.size()))
      .value_or(std::vector<std::uint8_t>{});
}

}  // namespace sidestep::config
