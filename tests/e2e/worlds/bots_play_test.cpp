// The real program's bots, in each kind of world.
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/e2e/live_server.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::test {
namespace {

/// Runs bots for 200 ticks, and until the server has counted so many hits. Gives their report.
nlohmann::json report_of_play(const LiveServer& server, const std::string& world, double hits) {
  Process bots{{program(), "bots", server.url(), "--json", "--world", world, "--count", "10",
                "--seconds", "600"}};
  EXPECT_TRUE(eventually([&] { return bots.err().find("measuring") != std::string::npos; }));
  // A step at a time, so that a slow machine is given as long as it keeps making progress.
  for (int step = 1; step <= 10; ++step) {
    EXPECT_TRUE(eventually([&] {
      return server.metric("sidestep_ticks_total") >= 20 * step &&
             server.metric("sidestep_hits_total") >= hits * step / 10;
    }));
  }
  bots.signal(SIGINT);
  EXPECT_EQ(bots.wait(), 0) << bots.err() << bots.out();
  return nlohmann::json::parse(bots.out());
}

struct PlayCase {
  const char* world;
  const char* kind;
  bool jumps;
};

class BotsIn : public testing::TestWithParam<PlayCase> {};

TEST_P(BotsIn, JumpAndLandHitsWithNoViolations) {
  const LiveServer server;
  const nlohmann::json listing = json_of(server.get("/v1/worlds"));
  std::map<std::string, std::string> kinds;
  for (const auto& world : listing["worlds"]) kinds[world["name"]] = world["kind"];
  EXPECT_EQ(kinds[GetParam().world], GetParam().kind);

  const nlohmann::json report = report_of_play(server, GetParam().world, 30);
  EXPECT_EQ(report["violations"], 0);
  EXPECT_GT(report["hits"], 0);
  if (GetParam().jumps) {
    EXPECT_GT(report["jumps"], 0);
  }
}

INSTANTIATE_TEST_SUITE_P(BuiltInWorlds, BotsIn,
                         testing::Values(PlayCase{"caves", "side-view", true},
                                         PlayCase{"towers", "isometric", true},
                                         PlayCase{"keep", "sectors", false}),
                         [](const auto& row) { return std::string{row.param.world}; });

TEST(BotsInAWad, RunWithNoViolations) {
  const std::string wad = "/usr/share/games/doom/freedoom1.wad";
  if (!std::filesystem::exists(wad)) GTEST_SKIP() << "needs Debian's freedoom package";
  const LiveServer server{{"--map", wad, "--level", "E1M1"}};
  const nlohmann::json world = json_of(server.get("/v1/worlds"))["worlds"][0];
  EXPECT_EQ(world["kind"], "sectors");
  const nlohmann::json report = report_of_play(server, world["name"], 0);
  EXPECT_EQ(report["joined"], 10);
  EXPECT_EQ(report["violations"], 0);
}

}  // namespace
}  // namespace sidestep::test
