#include "server/identity/token_verifier.hpp"

#include <fmt/core.h>

#include <stop_token>

#include "client/native/http_client.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kJwksStepInterval{100};
constexpr std::chrono::seconds kLongestJwksFetch{5};
constexpr std::size_t kMostJwksBytes = 256 * 1024;

JwksOutcome fetch_jwks(const config::AuthSettings& auth, const std::stop_token& stop) {
  client::HttpClient http;
  const std::stop_callback wake{stop, [&] { http.wake(); }};
  client::HttpResponse response{.failure = "the server is stopping"};
  http.start({.url = protocol::parse_url(auth.jwks_url).value(),
              .ca_file = auth.ca_file.string(),
              .timeout = kLongestJwksFetch,
              .most_body_bytes = kMostJwksBytes},
             [&](client::HttpResponse given) { response = std::move(given); });
  while (http.under_way() > 0 && !stop.stop_requested()) http.run(Time::max());
  if (response.is_success()) return read_jwks(response.body);
  if (!response.failure.empty()) return response.failure;
  return fmt::format("it answered {}{}", response.status,
                     response.location.empty() ? "" : ", and no redirect is followed");
}

}  // namespace

TokenVerifier::TokenVerifier(const config::AuthSettings& auth, EventLoop& loop)
    : auth_{auth}, loop_{loop} {
  if (!auth.jwt_secret.empty()) secret_ = secret_jwt_key(auth.jwt_secret);
  if (!auth.jwks_url.empty()) keep_keys_fresh();
}

void TokenVerifier::verify(std::string_view text, OnTokenAnswer answer, Time now) {
  std::variant<Jwt, Refusal> read = read_jwt(text, auth_, static_cast<double>(unix_ms()) / 1000);
  if (const auto* refusal = std::get_if<Refusal>(&read)) return answer(*refusal, now);
  Jwt& token = std::get<Jwt>(read);
  if (token.algorithm.key_type != JwtKeyType::kSecret) {
    return jwks_.verify(std::move(token), std::move(answer), now);
  }
  if (secret_ && secret_->has_signed(token)) return answer(token.subject, now);
  answer(Refusal{Cause::kInvalidToken, "the token's signature was not made with auth.jwt_secret"},
         now);
}

void TokenVerifier::keep_keys_fresh() {
  jwks_.step(Time::clock::now());
  steps_.after(kJwksStepInterval, [this] { keep_keys_fresh(); });
}

// The loop's own background thread may be busy with a reload for many seconds.
void TokenVerifier::start_fetch() {
  fetcher_ = std::jthread{[this](const std::stop_token& stop) {
    loop_.post([this, outcome = fetch_jwks(auth_, stop)] {
      jwks_.conclude_fetch(outcome, Time::clock::now());
    });
  }};
}

}  // namespace sidestep::server
