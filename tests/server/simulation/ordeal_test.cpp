#include "tests/server/simulation/ordeal.hpp"

#include <gtest/gtest.h>

#include <iostream>

#include "server/core/log.hpp"
#include "tests/sim/game_count.hpp"

namespace sidestep::server {
namespace {

// SEED=N runs that one alone, with the server's log. With GAMES too, it is the first of so many.
TEST(WholeServer, SurvivesSeededFaultsAndConverges) {
  const char* chosen = std::getenv("SEED");
  const std::uint64_t first = chosen != nullptr ? std::stoull(chosen) : 0;
  const int count = sim::game_count(chosen != nullptr ? 1 : 30);
  std::optional<Logging> logging;
  if (count == 1) logging.emplace(config::LogSettings{.lines_per_second = 1'000'000});
  std::map<std::string, int> counts;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    Ordeal ordeal{seed};
    EXPECT_NO_THROW(ordeal.run()) << "SEED=" << seed;
    for (const auto& [what, times] : ordeal.counts) counts[what] += times;
  }
  for (const auto& [what, times] : counts) std::cout << times << ' ' << what << '\n';
  if (count < 30) return;
  for (const char* what :
       {"commands to kick", "commands to lock", "joins refused", "crashes", "crashes in a write",
        "departures", "drains", "full disks", "hashes verified", "kicks", "partitions",
        "recoveries compared", "reloads", "resumes", "rooms closed", "stuck disks"}) {
    EXPECT_GT(counts[what], 0) << what;
  }
}

TEST(WholeServer, ASeedRepeatsExactly) {
  const auto trace_of = [](std::uint64_t seed) {
    Ordeal ordeal{seed};
    ordeal.run();
    return ordeal.trace;
  };
  const std::uint64_t trace = trace_of(1);
  EXPECT_NE(trace_of(2), trace);
  EXPECT_EQ(trace_of(1), trace);
}

}  // namespace
}  // namespace sidestep::server
