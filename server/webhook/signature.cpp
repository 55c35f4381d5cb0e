#include "server/webhook/signature.hpp"

#include <sodium.h>

#include <array>
#include <ctime>

#include "protocol/base64.hpp"

namespace sidestep::server {

std::vector<std::string> signed_headers(const Delivery& delivery,
                                        std::span<const std::uint8_t> key) {
  const std::string now = std::to_string(std::time(nullptr));
  const std::string text = delivery.id + '.' + now + '.' + delivery.body;
  std::array<std::uint8_t, crypto_auth_hmacsha256_BYTES> signature{};
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, reinterpret_cast<const std::uint8_t*>(text.data()),
                                text.size());
  crypto_auth_hmacsha256_final(&state, signature.data());
  return {"webhook-id: " + delivery.id, "webhook-timestamp: " + now,
          "webhook-signature: v1," + protocol::to_base64(signature)};
}

}  // namespace sidestep::server
