#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "client/client.hpp"
#include "tests/e2e/live_server.hpp"

namespace sidestep::test {
namespace {

// Longer than a test may run, so a server that waited for it would fail the test.
constexpr const char* kLongDrain = "SIDESTEP_DRAIN_SECONDS=3000";

bool hears_of_drain(client::Client& player) {
  return eventually(
      [&] { return std::ranges::any_of(player.poll(), &v1::ServerMessage::has_draining); });
}

std::string ending_of(client::Client& player) {
  const bool ended = eventually([&] {
    player.poll();
    return player.ending().has_value();
  });
  return ended ? player.ending()->code : "none";
}

TEST(Drain, AnEmptyServerStopsAtOnce) {
  LiveServer server{{}, {kLongDrain}};
  server.process().signal(SIGTERM);
  EXPECT_EQ(server.process().wait(), 0);
}

class DrainWithAPlayer : public testing::TestWithParam<client::Transport> {};

TEST_P(DrainWithAPlayer, ShutsTheDoorsAndPlaysOnUntilTheyLeave) {
  LiveServer server{{}, {kLongDrain}};
  client::Client player = client::Client::join(server.url(), {}, GetParam());
  server.process().signal(SIGTERM);
  ASSERT_TRUE(hears_of_drain(player));
  EXPECT_EQ(server.get("/readyz").status, 503);
  EXPECT_EQ(server.get("/healthz").status, 200);
  EXPECT_EQ(json_of(server.join())["code"], "draining");

  const std::uint32_t tick = player.view().tick();
  EXPECT_TRUE(eventually([&] {
    player.poll();
    return player.view().tick() > tick + 10;
  }));
  player.leave();
  EXPECT_EQ(server.process().wait(), 0);
}

TEST_P(DrainWithAPlayer, EndsAtTheDeadlineAndSaysWhy) {
  LiveServer server{{}, {kWithAdmin, "SIDESTEP_DRAIN_SECONDS=0.5"}};
  client::Client player = client::Client::join(server.url(), {}, GetParam());
  EXPECT_EQ(server.admin("POST", "/v1/admin/drain").status, 200);
  EXPECT_EQ(ending_of(player), "server_stopped");
  EXPECT_EQ(server.process().wait(), 0);
}

TEST_P(DrainWithAPlayer, EndsOnASecondSignal) {
  LiveServer server{{}, {kLongDrain}};
  client::Client player = client::Client::join(server.url(), {}, GetParam());
  server.process().signal(SIGTERM);
  ASSERT_TRUE(hears_of_drain(player));
  server.process().signal(SIGTERM);
  EXPECT_EQ(server.process().wait(), 0);
  EXPECT_EQ(ending_of(player), "server_stopped");
}

INSTANTIATE_TEST_SUITE_P(Transports, DrainWithAPlayer,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket),
                         [](const auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

}  // namespace
}  // namespace sidestep::test
