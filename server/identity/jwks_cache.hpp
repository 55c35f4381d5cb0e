#pragma once

#include <chrono>
#include <functional>
#include <utility>
#include <vector>

#include "server/core/time.hpp"
#include "server/identity/jwt_key.hpp"

namespace sidestep::server {

/// Is given the token's subject, or why it is refused.
using OnTokenAnswer = std::function<void(const std::variant<std::string, Refusal>&, Time now)>;

/// A provider's keys, and when to fetch them again. It has no thread or clock.
class JwksCache {
 public:
  /// So long can a key outlast its withdrawal, while the provider answers.
  static constexpr std::chrono::minutes kRefreshInterval{5};
  static constexpr std::chrono::seconds kRetryInterval{30};
  /// Between fetches that tokens cause, since anybody can send one.
  static constexpr std::chrono::seconds kDemandInterval{3};

  /// Each call of `start_fetch` must be followed, later, by one of `conclude_fetch`.
  explicit JwksCache(std::function<void()> start_fetch) : start_fetch_{std::move(start_fetch)} {}

  /// Answers at once if a known key has signed the token, and otherwise after the next fetch.
  void verify(Jwt token, OnTokenAnswer answer, Time now);

  /// Starts a fetch if one is due. Call it ten times a second.
  void step(Time now);
  /// A failure leaves the keys as they were.
  void conclude_fetch(JwksOutcome outcome, Time now);

 private:
  [[nodiscard]] bool is_signed(const Jwt& token) const;
  [[nodiscard]] Refusal refusal_of(const Jwt& token) const;
  void take_keys(std::vector<JwtKey> keys);

  std::function<void()> start_fetch_;
  std::vector<JwtKey> keys_;
  std::vector<std::pair<Jwt, OnTokenAnswer>> waiting_;
  bool is_fetching_ = false;
  bool has_failed_ = false;  ///< The last fetch did.
  Time next_refresh_ = Time::min();
  Time next_demand_ = Time::min();
};

}  // namespace sidestep::server
