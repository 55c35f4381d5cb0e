#include "client/bots/rests.hpp"

#include <gmock/gmock.h>

#include <vector>

namespace sidestep::client {
namespace {

/// The turns, of the first 50, that a bot sits out while the server asks for that pace.
std::vector<int> turns_sat_out(int interval_ms, std::uint32_t input_depth) {
  Rests rests;
  std::vector<int> turns;
  for (int turn = 1; turn <= 50; ++turn) {
    if (rests.is_due(std::chrono::milliseconds{100}, std::chrono::milliseconds{interval_ms},
                     input_depth)) {
      turns.push_back(turn);
    }
  }
  return turns;
}

TEST(Rests, AreNoneWhileNoInputWaits) { EXPECT_THAT(turns_sat_out(98, 0), testing::IsEmpty()); }

TEST(Rests, ShedAnInputThatJoiningLeftWaitingAndThenOneThatWaitsForThirtyTurns) {
  EXPECT_THAT(turns_sat_out(100, 1), testing::ElementsAre(4, 34));
}

TEST(Rests, KeepAnInputThatJitterUsesUpNowAndThen) {
  Rests rests;
  const std::chrono::milliseconds tick{100};
  for (int turn = 1; turn <= 200; ++turn) {
    EXPECT_FALSE(rests.is_due(tick, tick, turn % 20 == 4 ? 0 : 1)) << turn;
  }
}

TEST(Rests, KeepToASlowerPace) {
  EXPECT_THAT(turns_sat_out(105, 3), testing::ElementsAre(4, 21, 41));
}

}  // namespace
}  // namespace sidestep::client
