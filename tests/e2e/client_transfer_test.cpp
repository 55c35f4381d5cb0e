// The C++ client's transfers, guests and tokens, against the real server.
#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "client/client.hpp"
#include "tests/e2e/live_server.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::client {
namespace {

class TravellingClient : public testing::TestWithParam<Transport> {
 protected:
  [[nodiscard]] Client join(const JoinOptions& options = {}) const {
    return Client::join(server.url(), options, GetParam());
  }

  /// Polls until `done` or the end, keeping the names of the script's messages.
  bool play_until(Client& client, const std::function<bool()>& done, const Input& input = {}) {
    const bool has_stopped = test::eventually([&] {
      if (Time::clock::now() >= client.next_input_at()) client.send_input(input);
      for (const v1::ServerMessage& message : client.poll()) {
        if (message.has_welcome()) heard.emplace_back("welcome");
        if (message.has_custom()) heard.push_back(message.custom().name());
      }
      return done() || client.ending();
    });
    return has_stopped && done();
  }

  bool has_coins(Client& client, std::int64_t coins) {
    return play_until(client, [&] { return client.state().private_state.get("coins") == coins; });
  }

  static void go(Client& client, const std::string& world) {
    sim::Table to;
    to.set("world", world);
    client.send("go", to);
  }

  [[nodiscard]] std::string code_of_join(const JoinOptions& options) const {
    try {
      std::ignore = join(options);
    } catch (const Error& error) {
      return error.code();
    }
    return "nothing was thrown";
  }

  test::TempDir folder;
  test::LiveServer server{{(test::source_dir() / "tests/e2e/travel_game/game.toml").string(),
                           "--data-dir", folder.path().string()},
                          {"SIDESTEP_SESSIONS_TIMEOUT_SECONDS=120"}};
  std::vector<std::string> heard;
};

TEST_P(TravellingClient, FollowsATransferIntoAnotherKindOfWorld) {
  Client ada = join();
  const Seat first = ada.seat();
  ada.send("earn");
  go(ada, "pit");
  ASSERT_TRUE(play_until(ada, [&] { return ada.moves() == 1 && heard.back() == "arrived"; }));
  EXPECT_THAT(heard, testing::ElementsAre("welcome", "arrived", "farewell", "welcome", "arrived"));
  EXPECT_FALSE(ada.moving());
  EXPECT_EQ(ada.seat().world, "pit");
  EXPECT_EQ(ada.seat().guest, first.guest);
  EXPECT_EQ(ada.world().game->kind, sim::WorldKind::kSideView);
  EXPECT_EQ(ada.session().tick_length(), std::chrono::milliseconds{100});
  EXPECT_TRUE(has_coins(ada, 1));
  EXPECT_EQ(ada.state().room.get("hub"), sim::Value{});

  const int start = ada.self()->place.corner.x;
  EXPECT_TRUE(
      play_until(ada, [&] { return ada.self()->place.corner.x > start; }, {.stick_x = 127}));
  EXPECT_TRUE(ada.pose(ada.self()->id).has_value());
}

TEST_P(TravellingClient, FollowsARoomThatSendsItOnAtOnce) {
  Client ada = join({.world = "relay"});
  ASSERT_TRUE(play_until(ada, [&] { return ada.seat().world == "pit"; }));
  const int moves = ada.moves();
  go(ada, "relay");
  EXPECT_TRUE(play_until(ada, [&] { return ada.moves() > moves && ada.seat().world == "pit"; }));
}

TEST_P(TravellingClient, LeavesATransferToTheGameIfItIsAskedTo) {
  Client ada = join();
  ada.set_follows_transfers(false);
  go(ada, "pit");
  ASSERT_TRUE(play_until(ada, [&] { return ada.ending().has_value(); }));
  EXPECT_EQ(ada.ending()->code, "moved");
  EXPECT_EQ(ada.ending()->url, server.url());
  EXPECT_EQ(join({.resume = ada.seat().resume}).seat().world, "pit");
}

TEST_P(TravellingClient, MayLeaveBetweenRooms) {
  Client ada = join();
  go(ada, "pit");
  ASSERT_TRUE(play_until(ada, [&] { return ada.moving(); }));
  ada.say("nobody hears this");
  ada.leave();
  EXPECT_EQ(ada.ending()->code, "left");
  EXPECT_FALSE(ada.moving());
}

TEST_P(TravellingClient, AGuestTakesOverItsSeatAndItsSave) {
  Client first = join();
  first.send("earn");
  ASSERT_TRUE(has_coins(first, 1));
  Client second = join({.guest = first.seat().guest});
  EXPECT_EQ(second.seat().user_id, first.seat().user_id);
  EXPECT_TRUE(has_coins(second, 1));
  ASSERT_TRUE(play_until(first, [&] { return first.ending().has_value(); }));
  EXPECT_EQ(first.ending()->code, "displaced");

  Client stranger = join();
  EXPECT_NE(stranger.seat().user_id, first.seat().user_id);
  EXPECT_TRUE(has_coins(stranger, 0));
}

TEST_P(TravellingClient, SendsATokenOnlyIfItCanBeOne) {
  EXPECT_EQ(code_of_join({.token = "a\r\nHost: b"}), "invalid_token");
  EXPECT_EQ(code_of_join({.join_key = "key", .token = "a.b.c"}), "bad_request");
  // This server takes no JWTs, and says so to a join that has one.
  EXPECT_EQ(code_of_join({.token = "eyJhbGciOiJIUzI1NiJ9.e30.c2lnbmVk"}), "invalid_token");
}

INSTANTIATE_TEST_SUITE_P(Transports, TravellingClient,
                         testing::Values(Transport::kUdp, Transport::kWebSocket),
                         [](const auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

}  // namespace
}  // namespace sidestep::client
