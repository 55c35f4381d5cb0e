#include "client/client.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "tests/e2e/live_server.hpp"

namespace sidestep::client {
namespace {

using test::eventually;
using test::LiveServer;

std::string code_thrown_by(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code();
  }
  return "nothing was thrown";
}

class LiveClient : public testing::TestWithParam<Transport> {
 protected:
  [[nodiscard]] Client join(const JoinOptions& options = {}) const {
    return Client::join(server.url(), options, GetParam());
  }

  /// Polls until `done`, keeping the chat that arrives.
  bool play_until(Client& client, const std::function<bool()>& done, const Input& input = {}) {
    return eventually([&] {
      if (Time::clock::now() >= client.next_input_at()) client.send_input(input);
      for (const v1::ServerMessage& message : client.poll()) {
        if (message.has_chat()) chat.push_back(message.chat().text());
      }
      return done();
    });
  }

  // The tests poll one client at a time, and the others must not time out on a slow machine.
  LiveServer server{{}, {test::kWithAdmin, "SIDESTEP_SESSIONS_TIMEOUT_SECONDS=120"}};
  std::vector<std::string> chat;
};

TEST_P(LiveClient, PredictsAnInputBeforeTheServerHasIt) {
  Client ada = join({});
  const protocol::EntityState start = *ada.self();
  ASSERT_TRUE(play_until(ada, [&] { return ada.pose(start.id).has_value(); }));
  ada.send_input({.stick_x = 127});
  ada.send_input({.stick_x = 127});
  EXPECT_GT(ada.pose(start.id)->predicted.x.floor(), start.place.corner.x);
  EXPECT_EQ(ada.self()->place.corner, start.place.corner);
  EXPECT_EQ(code_thrown_by([&] { ada.send("", 1); }), "bad_message");
}

TEST_P(LiveClient, WalksAndIsSeenUntilItLeaves) {
  Client ada = join({.room = "den", .name = "Ada"});
  Client watcher = join({.room = "den", .spectator = true});
  EXPECT_EQ(ada.seat().room, "den");
  EXPECT_EQ(watcher.self(), nullptr);
  ASSERT_NE(ada.self(), nullptr);
  const protocol::EntityState start = *ada.self();
  EXPECT_EQ(start.traits.name, "Ada");
  EXPECT_FALSE(ada.map().hits_wall(start.box()));

  ASSERT_TRUE(play_until(ada, [&] { return ada.self()->place.corner.x > start.place.corner.x; },
                         {.stick_x = 127}));
  EXPECT_GT(ada.session().last_applied_input(), 0U);
  EXPECT_TRUE(play_until(watcher, [&] {
    const protocol::EntityState* seen = watcher.view().find(start.id);
    return seen != nullptr && seen->place.corner.x > start.place.corner.x;
  }));

  ada.leave();
  EXPECT_EQ(ada.ending()->code, "left");
  EXPECT_TRUE(play_until(watcher, [&] { return watcher.view().find(start.id) == nullptr; }));
  EXPECT_EQ(code_thrown_by([&] { std::ignore = join({.resume = ada.seat().resume}); }),
            "unknown_resume");
}

TEST_P(LiveClient, OpensAPrivateRoomAndMatchesByMetadata) {
  const Client host = join({.match = R"({"mode": "ctf"})", .is_private = true});
  const std::string code = host.seat().room;
  EXPECT_TRUE(host.seat().is_private);
  EXPECT_EQ(join({.room = code, .create = false}).seat().room, code);
  for (const auto& each : std::initializer_list<std::pair<JoinOptions, std::string>>{
           {{.create = false}, "unknown_room"},
           {{.room = code, .match = R"({"mode": "duel"})"}, "room_mismatch"},
           {{.options = "{"}, "bad_request"},
           {{.options = '"' + std::string(5000, 'x') + '"'}, "bad_request"},
       }) {
    EXPECT_EQ(code_thrown_by([&] { std::ignore = join(each.first); }), each.second);
  }
}

TEST_P(LiveClient, ItsMessagesArriveInOrderThoughItLeavesAtOnce) {
  Client listener = join();
  std::vector<std::string> said;
  {
    Client talker = join();
    for (char letter = 'a'; letter < 'k'; ++letter) talker.say(said.emplace_back(1000, letter));
  }
  ASSERT_TRUE(play_until(listener, [&] { return chat.size() >= said.size(); }));
  EXPECT_EQ(chat, said);
}

TEST_P(LiveClient, ResumesOverTheOtherTransportAndDisplacesItself) {
  Client first = join();
  const std::uint32_t entity = first.self()->id;
  first.drop();

  const Transport other = GetParam() == Transport::kUdp ? Transport::kWebSocket : Transport::kUdp;
  Client second = Client::join(server.url(), {.resume = first.seat().resume}, other);
  EXPECT_EQ(second.self()->id, entity);

  const Client third = join({.resume = second.seat().resume});
  EXPECT_EQ(third.self()->id, entity);
  ASSERT_TRUE(play_until(second, [&] { return second.ending().has_value(); }));
  EXPECT_EQ(second.ending()->code, "displaced");
}

TEST_P(LiveClient, UsesASeatFromABackendAndLearnsWhyItWasKicked) {
  const test::ProbeResponse answer = server.join();
  Client client = Client::connect(server.url(), read_seat(answer.body), GetParam());
  server.admin("POST", "/v1/admin/players/" + json_of(answer)["player"].dump() + "/kick");
  ASSERT_TRUE(play_until(client, [&] { return client.ending().has_value(); }));
  EXPECT_EQ(client.ending()->code, "kicked");
}

TEST_P(LiveClient, ReachesAServerByNameAndOverIpv6) {
  EXPECT_NE(Client::join("localhost:" + std::to_string(server.port()), {}, GetParam()).self(),
            nullptr);
  if (!test::has_ipv6_loopback()) GTEST_SKIP() << "this machine has no ::1";
  const LiveServer ipv6{{"--host", "::1"}};
  EXPECT_NE(Client::join("http://[::1]:" + std::to_string(ipv6.port()), {}, GetParam()).self(),
            nullptr);
}

INSTANTIATE_TEST_SUITE_P(Transports, LiveClient,
                         testing::Values(Transport::kUdp, Transport::kWebSocket),
                         [](const auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

TEST(LiveClientByName, FindsTheServerThoughItsTokenHasTheWrongAddress) {
  // As behind a port mapping, the server's own idea of its address leads nowhere.
  const LiveServer server{
      {}, {"SIDESTEP_ADVERTISE=127.0.0.1:" + std::to_string(test::free_tcp_port())}};
  EXPECT_EQ(code_thrown_by([&] { Client::join(server.url()); }), "unreachable");

  nlohmann::json seat = json_of(server.join());
  seat.update({{"udp_host", "localhost"}, {"udp_port", server.port()}});
  EXPECT_NE(Client::connect(server.url(), read_seat(seat.dump())).self(), nullptr);
}

TEST(LiveClientErrors, NameTheirCause) {
  const LiveServer server{
      {}, {"SIDESTEP_JOIN_KEY=a-key-for-the-tests", "SIDESTEP_PUBLIC_URL=https://localhost"}};
  const auto code = [](const std::string& url, const JoinOptions& options,
                       Transport transport = Transport::kUdp) {
    return code_thrown_by([&] { Client::join(url, options, transport); });
  };
  const std::string key = "a-key-for-the-tests";
  EXPECT_EQ(code(server.url(), {.join_key = key}), "nothing was thrown");
  EXPECT_EQ(code(server.url(), {}), "unauthorized");
  EXPECT_EQ(code(server.url(), {.join_key = key + "\n"}), "bad_join_key");
  EXPECT_EQ(code(server.url(), {.world = "nowhere", .join_key = key}), "unknown_world");
  EXPECT_EQ(code(server.url(), {.join_key = key}, Transport::kWebSocket), "no_tls");
  EXPECT_EQ(code("127.0.0.1:" + std::to_string(test::free_tcp_port()), {}), "unreachable");
}

}  // namespace
}  // namespace sidestep::client
