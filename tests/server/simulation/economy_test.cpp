#include "tests/server/simulation/economy.hpp"

#include <gmock/gmock.h>

#include <iostream>

#include "server/core/log.hpp"
#include "tests/sim/game_count.hpp"

namespace sidestep::server {
namespace {

// SEED=N runs that one alone, with the server's log. With GAMES too, it is the first of so many.
TEST(Gold, IsConservedAndEachEventHasOneId) {
  const char* chosen = std::getenv("SEED");
  const std::uint64_t first = chosen != nullptr ? std::stoull(chosen) : 0;
  const int count = sim::game_count(chosen != nullptr ? 1 : 40);
  std::optional<Logging> logging;
  if (count == 1) logging.emplace(config::LogSettings{.lines_per_second = 1'000'000});
  std::map<std::string, int> counts;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    Economy economy{seed};
    EXPECT_NO_THROW(economy.run()) << "SEED=" << seed;
    for (const auto& [what, times] : economy.counts) counts[what] += times;
  }
  for (const auto& [what, times] : counts) std::cout << times << ' ' << what << '\n';
  if (count < 40) return;
  for (const char* what :
       {"commands answered", "crashes", "crashes in a commit", "cut connections", "drains",
        "events", "guests who became accounts", "joins refused as store_unavailable",
        "journals lost", "lost replies", "outages", "reloads", "rooms left asleep",
        "seats with no space", "second joins", "stalls", "ticks paused", "transfers",
        "transfers refused"}) {
    EXPECT_GT(counts[what], 0) << what;
  }
}

TEST(Gold, TheAuditFindsAStoreThatTearsTransactions) {
  const auto run_some = [] {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
      Economy economy{seed};
      economy.tears_transactions = true;
      economy.run();
    }
  };
  EXPECT_THAT(run_some, testing::ThrowsMessage<std::runtime_error>(
                            testing::ContainsRegex("and the events say")));
}

TEST(Gold, ASeedRepeatsExactly) {
  const auto counts_of = [](std::uint64_t seed) {
    Economy economy{seed};
    economy.run();
    return economy.counts;
  };
  EXPECT_EQ(counts_of(1), counts_of(1));
  EXPECT_NE(counts_of(1), counts_of(2));
}

}  // namespace
}  // namespace sidestep::server
