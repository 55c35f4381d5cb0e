#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/e2e/live_server.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::test {
namespace {

class BotsCommand : public testing::TestWithParam<const char*> {
 protected:
  static std::vector<std::string> command(const LiveServer& server,
                                          std::vector<std::string> flags) {
    flags.insert(flags.begin(),
                 {program(), "bots", server.url(), "--json", "--transport", GetParam()});
    return flags;
  }

  static bool starts_measuring(const Process& bots) {
    return eventually([&] { return bots.err().find("measuring") != std::string::npos; });
  }
};

TEST_P(BotsCommand, PlaysInTheRoomsAskedForAndLeavesThemEmpty) {
  // Long enough that a seat which was abandoned, and not given up, would still be held.
  const LiveServer server{
      {},
      {"SIDESTEP_SESSIONS_GRACE_SECONDS=600", "SIDESTEP_SESSIONS_EMPTY_ROOM_SECONDS=600",
       "SIDESTEP_WORLDS_TOWN_LIST_NAMED_ROOMS=true"}};
  const auto players_by_room = [&] {
    const nlohmann::json listing = json_of(server.get("/v1/rooms"));
    std::vector<int> players;
    for (const auto& room : listing["rooms"]) players.push_back(room["players"]);
    return players;
  };
  Process bots{command(server, {"--count", "12", "--rooms", "3", "--seconds", "600"})};
  ASSERT_TRUE(starts_measuring(bots)) << bots.err();
  EXPECT_EQ(players_by_room(), std::vector(3, 4));

  bots.signal(SIGINT);
  ASSERT_EQ(bots.wait(), 0) << bots.err();
  EXPECT_EQ(nlohmann::json::parse(bots.out())["joined"], 12);
  EXPECT_TRUE(eventually([&] { return players_by_room() == std::vector(3, 0); }));
}

TEST_P(BotsCommand, StopsByItselfAndReports) {
  const LiveServer server;
  const Finished bots = run(command(server, {"--count", "20", "--seconds", "2"}));
  ASSERT_EQ(bots.exit_code, 0) << bots.err;
  const auto report = nlohmann::json::parse(bots.out);
  EXPECT_EQ(report["joined"], 20);
  EXPECT_EQ(report["dropped"], 0);
  EXPECT_EQ(report["violations"], 0);
  EXPECT_GT(report["snapshots_per_client_s"], 0);
  EXPECT_GE(report["tick_hz"], report["snapshots_per_client_s"]);
  EXPECT_GT(report["down_bytes_per_client_s"], report["snapshots_per_client_s"]);
  EXPECT_GT(report["input_to_ack_ms"]["p50"], 0);
  EXPECT_GE(report["input_to_ack_ms"]["p99"], report["input_to_ack_ms"]["p50"]);
}

TEST_P(BotsCommand, FailsWhenSomeCannotJoin) {
  const LiveServer server{{}, {"SIDESTEP_LIMITS_PLAYERS=3", "SIDESTEP_JOIN_KEY=the-bots-own-key"}};
  const Finished bots =
      run(command(server, {"--count", "5", "--seconds", "0.1", "--join-key", "the-bots-own-key"}));
  EXPECT_EQ(bots.exit_code, 1) << bots.err;
  const auto report = nlohmann::json::parse(bots.out);
  EXPECT_EQ(report["joined"], 3);
  EXPECT_EQ(report["join_failures"], (nlohmann::json{{"too_many_players", 2}}));
  EXPECT_NE(bots.err.find("limits.players"), std::string::npos) << bots.err;
}

TEST_P(BotsCommand, FailsWhenTheServerStops) {
  LiveServer server{{}, {"SIDESTEP_DRAIN_SECONDS=0"}};
  Process bots{command(server, {"--count", "4", "--seconds", "600"})};
  ASSERT_TRUE(starts_measuring(bots)) << bots.err();
  server.process().signal(SIGTERM);
  server.process().wait();
  EXPECT_EQ(bots.wait(), 1) << bots.err();
  const auto report = nlohmann::json::parse(bots.out());
  EXPECT_EQ(report["dropped"], 4);
  EXPECT_EQ(report["drops"], (nlohmann::json{{"server_stopped", 4}}));
}

INSTANTIATE_TEST_SUITE_P(Transports, BotsCommand, testing::Values("udp", "ws"),
                         [](const auto& row) { return std::string{row.param}; });

TEST(BotsCommandLine, ExitsWith2AndSaysWhy) {
  const std::string closed = "http://127.0.0.1:" + std::to_string(free_tcp_port());
  const std::pair<std::vector<std::string>, const char*> rows[] = {
      {{"bots", closed}, "cannot reach 127.0.0.1"},
      {{"bots", "http://127.0.0.1:port"}, "bad URL"},
      {{"bots", "https://127.0.0.1"}, "no TLS"},
      {{"bots", closed, "--count", "0"}, "--count"},
      {{"bots", closed, "--seconds", "0"}, "--seconds"},
      {{"bots", closed, "--count", "2", "--rooms", "3"}, "--rooms"},
      {{"bots", closed, "--transport", "tcp"}, "--transport"},
      {{"bots", closed, "--behaviour", "dance"}, "--behaviour"},
      {{"bots", closed, "--delay-ms", "-1"}, "--delay-ms"},
      {{"bots", closed, "--loss-percent", "5", "--transport", "ws"}, "needs UDP"},
      {{"bots", closed, "--find-max", "9"}, "--find-max must be from 10"},
      {{"bots", closed, "--require", "speed>1"}, "no number 'speed'"},
      {{"bots", closed, "--require", "server.cpu<1"}, "needs --admin-url"},
      {{"bots", closed, "--admin-url", closed}, "cannot reach 127.0.0.1"},
      {{"bots", closed, "--html", "/nowhere/report.html"}, "cannot write /nowhere/report.html"},
  };
  for (const auto& [arguments, hint] : rows) {
    const Finished bots = run_sidestep(arguments);
    EXPECT_EQ(bots.exit_code, 2) << hint;
    EXPECT_EQ(bots.out, "");
    EXPECT_NE(bots.err.find(hint), std::string::npos) << bots.err;
  }
}

}  // namespace
}  // namespace sidestep::test
