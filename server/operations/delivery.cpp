#include "server/operations/delivery.hpp"

#include <fmt/chrono.h>
#include <sodium.h>

#include <array>
#include <ctime>

#include "protocol/base64.hpp"
#include "server/core/secret.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::server {
namespace {

std::vector<std::uint8_t> signing_key(std::string_view secret) {
  constexpr std::string_view kEncoded = "whsec_";
  if (secret.starts_with(kEncoded)) {
    if (auto key = protocol::from_base64(secret.substr(kEncoded.size()))) return *key;
  }
  return {secret.begin(), secret.end()};
}

std::string sign(std::string_view secret, std::string_view text) {
  const std::vector<std::uint8_t> key = signing_key(secret);
  std::array<std::uint8_t, crypto_auth_hmacsha256_BYTES> signature{};
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, reinterpret_cast<const std::uint8_t*>(text.data()),
                                text.size());
  crypto_auth_hmacsha256_final(&state, signature.data());
  return protocol::to_base64(signature);
}

std::size_t discard_reply(char* /*bytes*/, std::size_t size, std::size_t count, void* /*unused*/) {
  return size * count;
}

}  // namespace

Parcel::Parcel(const Event& event)
    : name{event.name},
      id{"evt_" + make_secret()},
      body{fmt::format(
          R"({{"type":{},"timestamp":"{:%FT%TZ}","world":{},"room":{},"tick":{},"data":{}}})",
          json_string(event.name), fmt::gmtime(std::time(nullptr)), json_string(event.world),
          json_string(event.room), event.tick, event.data)} {}

Delivery::Delivery(Parcel parcel, const config::WebhookSettings& settings)
    : parcel_{std::move(parcel)} {
  ++parcel_.attempts;
  const std::string now = std::to_string(std::time(nullptr));
  add_header("Content-Type: application/json");
  add_header("Expect:");
  add_header("webhook-id: " + parcel_.id);
  add_header("webhook-timestamp: " + now);
  add_header("webhook-signature: v1," +
             sign(settings.secret, parcel_.id + '.' + now + '.' + parcel_.body));

  CURL* request = handle();
  curl_easy_setopt(request, CURLOPT_URL, settings.url.c_str());
  curl_easy_setopt(request, CURLOPT_PROXY, "");
  curl_easy_setopt(request, CURLOPT_USERAGENT, "Sidestep");
  curl_easy_setopt(request, CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(request, CURLOPT_POSTFIELDS, parcel_.body.c_str());
  curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, discard_reply);
  curl_easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(request, CURLOPT_TIMEOUT_MS, static_cast<long>(settings.timeout_seconds * 1000));
  if (!settings.ca_file.empty())
    curl_easy_setopt(request, CURLOPT_CAINFO, settings.ca_file.c_str());
}

void Delivery::add_header(const std::string& line) {
  headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
}

Delivery::Outcome Delivery::outcome(CURLcode code) const {
  if (code != CURLE_OK) return {curl_easy_strerror(code), true};
  long status = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  if (status / 100 == 2) return {};
  return {fmt::format("it answered {}", status), status >= 500 || status == 408 || status == 429};
}

}  // namespace sidestep::server
