#include "server/identity/jwks_cache.hpp"

#include <algorithm>

#include "server/core/log.hpp"

namespace sidestep::server {

void JwksCache::verify(Jwt token, OnTokenAnswer answer, Time now) {
  if (is_signed(token)) return answer(token.subject, now);
  // Refusing it until a fetch is allowed would let forged tokens shut out those of a new key.
  waiting_.emplace_back(std::move(token), std::move(answer));
  step(now);
}

void JwksCache::step(Time now) {
  const bool is_demanded = !waiting_.empty() && now >= next_demand_;
  if (is_fetching_ || (!is_demanded && now < next_refresh_)) return;
  if (is_demanded) next_demand_ = now + kDemandInterval;
  is_fetching_ = true;
  start_fetch_();
}

void JwksCache::conclude_fetch(JwksOutcome outcome, Time now) {
  const auto* failure = std::get_if<std::string>(&outcome);
  if (failure == nullptr) {
    take_keys(std::get<std::vector<JwtKey>>(std::move(outcome)));
  } else {
    log_warning("auth.jwks_url gave no keys, so the last {} stay in use: {}", keys_.size(),
                *failure);
  }
  is_fetching_ = false;
  has_failed_ = failure != nullptr;
  next_refresh_ = now + (has_failed_ ? kRetryInterval : kRefreshInterval);
  for (const auto& [token, answer] : std::exchange(waiting_, {})) {
    is_signed(token) ? answer(token.subject, now) : answer(refusal_of(token), now);
  }
}

void JwksCache::take_keys(std::vector<JwtKey> keys) {
  if (keys.empty()) {
    log_warning(
        "auth.jwks_url has no key that can check a token: RSA of 2048 bits or more, P-256, P-384, "
        "P-521 or Ed25519");
  } else if (has_failed_ || !std::ranges::equal(keys, keys_, {}, &JwtKey::id, &JwtKey::id)) {
    log_info("auth.jwks_url has {} key{}", keys.size(), keys.size() == 1 ? "" : "s");
  }
  keys_ = std::move(keys);
}

bool JwksCache::is_signed(const Jwt& token) const {
  return std::ranges::any_of(keys_, [&](const JwtKey& key) { return key.has_signed(token); });
}

Refusal JwksCache::refusal_of(const Jwt& token) const {
  if (has_failed_) {
    return {Cause::kKeysUnavailable,
            "the server cannot fetch the keys that check tokens, and its log says why; try again"};
  }
  if (std::ranges::any_of(keys_, [&](const JwtKey& key) { return key.suits(token); })) {
    return {Cause::kInvalidToken, "the token's signature is wrong"};
  }
  return {Cause::kInvalidToken, R"(auth.jwks_url has no key for the token's "kid" and "alg")"};
}

}  // namespace sidestep::server
