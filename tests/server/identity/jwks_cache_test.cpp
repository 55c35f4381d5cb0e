#include "server/identity/jwks_cache.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

namespace sidestep::server {
namespace {

class KeyCache : public testing::Test {
 protected:
  KeyCache() {
    cache.step(now);
    publish("first");
  }

  void publish(const std::string& id) {
    const JwtKey key{JwtKeyType::kRsa, id, "", [](const Jwt&) { return true; }};
    cache.conclude_fetch(std::vector{key}, now);
  }

  /// The subject or the refusal's code, once there is one.
  std::shared_ptr<std::string> present(const std::string& key_id) {
    auto outcome = std::make_shared<std::string>();
    cache.verify(
        {.algorithm = {"RS256", JwtKeyType::kRsa, 0}, .key_id = key_id, .subject = "ann"},
        [outcome](const std::variant<std::string, Refusal>& answer, Time) {
          const auto* refusal = std::get_if<Refusal>(&answer);
          *outcome = refusal != nullptr ? code_of(refusal->cause) : std::get<std::string>(answer);
        },
        now);
    return outcome;
  }

  void expect_next_fetch_after(Duration delay) {
    const int before = fetches;
    now += delay;
    cache.step(now - Duration{1});
    EXPECT_EQ(fetches, before);
    cache.step(now);
    cache.step(now);
    EXPECT_EQ(fetches, before + 1);
  }

  Time now;
  int fetches = 0;
  JwksCache cache{[this] { ++fetches; }};
};

TEST_F(KeyCache, AWithdrawnKeyStopsWorkingAfterFiveMinutes) {
  EXPECT_EQ(*present("first"), "ann");
  expect_next_fetch_after(std::chrono::minutes{5});
  cache.conclude_fetch(std::vector<JwtKey>{}, now);
  const auto late = present("first");
  cache.conclude_fetch(std::vector<JwtKey>{}, now);
  EXPECT_EQ(*late, "invalid_token");
}

TEST_F(KeyCache, AFailedRefreshKeepsTheKeysAndIsSoonTriedAgain) {
  expect_next_fetch_after(std::chrono::minutes{5});
  cache.conclude_fetch("it is down", now);
  EXPECT_EQ(*present("first"), "ann");
  expect_next_fetch_after(std::chrono::seconds{30});
}

TEST_F(KeyCache, ForgedTokensNeitherFloodTheProviderNorShutOutANewKey) {
  const auto forged = present("forged");
  EXPECT_EQ(fetches, 2);
  publish("first");
  EXPECT_EQ(*forged, "invalid_token");

  for (int each = 0; each < 100; ++each) present(std::to_string(each));
  const auto good = present("second");
  EXPECT_EQ(fetches, 2);
  expect_next_fetch_after(std::chrono::seconds{3});
  EXPECT_EQ(*good, "");
  publish("second");
  EXPECT_EQ(*good, "ann");
}

}  // namespace
}  // namespace sidestep::server
