#include "server/webhook/pacing.hpp"

#include <gtest/gtest.h>

#include "config/settings/settings.hpp"

namespace sidestep::server {
namespace {

using namespace std::chrono_literals;

constexpr Time kOutageStart{1h};

Throttle throttle_after_outage(int status) {
  Throttle throttle{1s};
  for (int failures = 0; failures < Throttle::kFailuresOfAnOutage; ++failures) {
    EXPECT_LE(throttle.next_start(true), kOutageStart);
    throttle.failed({status}, kOutageStart);
  }
  return throttle;
}

TEST(RetryPause, DoublesUpToAnHourAndJitterOnlyLengthensIt) {
  EXPECT_EQ(retry_pause(2, 1, {}, 0), 2s);
  EXPECT_EQ(retry_pause(2, 4, {}, 0), 16s);
  EXPECT_EQ(retry_pause(2, 4, {}, 1), 20s);
  EXPECT_EQ(retry_pause(2, 100, {}, 0), 1h);
}

TEST(RetryPause, IsNeverShorterThanARetryAfterOfUpToADay) {
  EXPECT_EQ(retry_pause(1, 1, {429, 2h}, 0), 2h);
  EXPECT_EQ(retry_pause(1, 5, {429, 2s}, 0), 16s);
  EXPECT_EQ(retry_pause(1, 1, {429, std::chrono::seconds::max()}, 0), 24h);
}

TEST(RetryPause, TheDefaultsLastForDays) {
  const config::WebhookSettings defaults;
  Duration total{};
  for (int attempts = 1; attempts < defaults.attempts; ++attempts) {
    total += retry_pause(defaults.retry_seconds, attempts, {}, 0.5);
  }
  EXPECT_EQ(std::chrono::round<std::chrono::days>(total).count(), 4);
}

TEST(Throttle, LetsOneProbeThroughInEachInterval) {
  Throttle throttle = throttle_after_outage(503);
  EXPECT_EQ(throttle.next_start(false), kOutageStart + 1s);
  throttle.started(false, kOutageStart + 1s);
  throttle.failed({503}, kOutageStart + 1500ms);
  EXPECT_EQ(throttle.next_start(true), kOutageStart + 2s);
}

TEST(Throttle, HoldsBackOnlyRetriesWhileTheFaultMayBeInTheEvents) {
  Throttle throttle = throttle_after_outage(500);
  EXPECT_LE(throttle.next_start(false), kOutageStart);
  throttle.started(false, kOutageStart + 900ms);
  EXPECT_EQ(throttle.next_start(true), kOutageStart + 1s);
}

TEST(Throttle, AnySuccessRestoresThePaceAndTheFirstRetrysEndsTheOutage) {
  Throttle throttle = throttle_after_outage(503);
  EXPECT_FALSE(throttle.succeeded(false));
  EXPECT_LE(throttle.next_start(true), kOutageStart);
  EXPECT_TRUE(throttle.succeeded(true));
  EXPECT_FALSE(throttle.succeeded(true));
}

TEST(Throttle, NothingShortensARetryAfter) {
  Throttle throttle{1s};
  throttle.failed({429, 30s}, kOutageStart);
  throttle.failed({429, 5s}, kOutageStart);
  EXPECT_FALSE(throttle.succeeded(true));
  throttle.probe_now();
  EXPECT_EQ(throttle.next_start(false), kOutageStart + 30s);
}

}  // namespace
}  // namespace sidestep::server
