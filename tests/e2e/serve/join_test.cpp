#include <gmock/gmock.h>

#include <list>
#include <nlohmann/json.hpp>

#include "tests/e2e/live_server.hpp"

namespace sidestep::test {
namespace {

TEST(Join, TwoHundredAtOnceToAHundredSeatsAdmitsExactlyAHundred) {
  const LiveServer server{
      {},
      {"SIDESTEP_SESSIONS_SEAT_SECONDS=300", "SIDESTEP_WORLDS_TOWN_MAX_PLAYERS=100",
       "SIDESTEP_WORLDS_TOWN_LIST_NAMED_ROOMS=true"}};
  ASSERT_EQ(json_of(server.get("/v1/worlds"))["worlds"][0]["max_players"], 100);
  // Every request is short of one byte until all have been sent.
  std::list<TcpProbe> callers;
  for (int count = 0; count < 200; ++count) {
    callers.emplace_back(server.port())
        .send(
            "POST /v1/join HTTP/1.1\r\nHost: localhost\r\nContent-Length: 14\r\n\r\n"
            R"({"room":"den")");
  }
  for (const TcpProbe& caller : callers) caller.send("}");

  std::map<std::string, int> outcomes;
  for (TcpProbe& caller : callers) ++outcomes[json_of(caller.read_response()).value("code", "in")];
  EXPECT_EQ(outcomes, (std::map<std::string, int>{{"in", 100}, {"room_full", 100}}));
  EXPECT_EQ(json_of(server.get("/v1/rooms"))["rooms"][0]["players"], 100);
}

TEST(Join, ABadRequestIsRefusedByNameAndCounted) {
  const LiveServer server;
  const std::tuple<std::string, const char*, const char*> rows[] = {
      {"{", "bad_request", "JSON"},
      {"[]", "bad_request", "object"},
      {"{\"name\":\"\xff\"}", "bad_request", "JSON"},
      {"{\"a\":" + std::string(8000, '[') + std::string(8000, ']') + "}", "bad_request", "deep"},
      {R"({"name":7})", "bad_request", "name"},
      {R"({"room":")" + std::string(65, 'r') + "\"}", "bad_request", "64"},
      {R"({"spectator":"yes"})", "bad_request", "spectator"},
      {R"({"spectate":true})", "bad_request", R"(did you mean "spectator")"},
      {R"({"protocol":0})", "protocol_version", "protocol 1"},
      {R"({"world":"tonw"})", "unknown_world", "town"},
      {R"({"resume":"guess"})", "unknown_resume", "seat is gone"},
      {R"({"user_id":"root"})", "unauthorized", "join key"},
  };
  for (const auto& [body, code, hint] : rows) {
    const nlohmann::json answer = json_of(server.join(body));
    EXPECT_EQ(answer["code"], code) << body.substr(0, 40);
    EXPECT_THAT(answer.value("message", ""), testing::HasSubstr(hint));
  }
  EXPECT_EQ(server.metric("sidestep_refusals_total"), std::size(rows));
  EXPECT_EQ(server.metric("sidestep_joins_total"), 0);
}

TEST(Join, TheKeyIsNeededAndLetsABackendVouchForAUser) {
  const std::string key = "the-join-key-of-the-tests";
  LiveServer server{{}, {kWithAdmin, "SIDESTEP_JOIN_KEY=" + key, "SIDESTEP_LOG_LEVEL=debug"}};
  EXPECT_EQ(server.join().status, 401);
  EXPECT_EQ(server.join("", "Authorization: Bearer " + key + "x\r\n").status, 401);
  const ProbeResponse seat =
      server.join(R"({"user_id":"u7","data":{"gold":3}})", "Authorization: Bearer " + key + "\r\n");
  ASSERT_EQ(seat.status, 200);
  EXPECT_EQ(json_of(server.admin("GET", "/v1/admin/players"))["players"][0]["user_id"], "u7");
  EXPECT_EQ(server.join(R"({"resume":""})").status, 401);
  EXPECT_EQ(server.join(R"({"resume":"guess"})").status, 410);
  EXPECT_EQ(json_of(server.join("{\"resume\":" + json_of(seat)["resume"].dump() + "}"))["player"],
            json_of(seat)["player"]);

  for (const std::string& secret : {key, json_of(seat)["resume"].get<std::string>()}) {
    EXPECT_THAT(server.process().err(), testing::Not(testing::HasSubstr(secret)));
  }
}

TEST(Join, IsLimitedByAddressButNotForLoopback) {
  const LiveServer server{
      {}, {"SIDESTEP_TRUSTED_PROXIES=127.0.0.1", "SIDESTEP_LIMITS_JOINS_PER_SECOND=1"}};
  const auto join_from = [&](const std::string& address) {
    return server.join("", "X-Forwarded-For: " + address + "\r\n");
  };
  ProbeResponse answer = join_from("192.0.2.1");
  EXPECT_EQ(answer.status, 200);
  for (int tries = 0; tries < 50 && answer.status == 200; ++tries) answer = join_from("192.0.2.1");
  EXPECT_EQ(answer.status, 429);
  EXPECT_THAT(answer.body, testing::HasSubstr("limits.joins_per_second"));
  EXPECT_EQ(join_from("192.0.2.2").status, 200);
  for (int count = 0; count < 10; ++count) EXPECT_EQ(server.join().status, 200);
}

TEST(Join, AnAddressHasItsShareOfRoomsAndSeatsButLoopbackHasAll) {
  const LiveServer server{
      {},
      {"SIDESTEP_TRUSTED_PROXIES=127.0.0.1", "SIDESTEP_LIMITS_ROOMS=3",
       "SIDESTEP_LIMITS_SEATS_PER_ADDRESS=2", "SIDESTEP_SESSIONS_SEAT_SECONDS=3000"}};
  const std::string from_afar = "X-Forwarded-For: 192.0.2.1\r\n";
  EXPECT_EQ(server.join(R"({"room": "a"})", from_afar).status, 200);
  EXPECT_EQ(server.join(R"({"room": "b"})", from_afar).status, 429);
  EXPECT_EQ(server.join(R"({"room": "a"})", from_afar).status, 200);
  EXPECT_EQ(server.join(R"({"room": "a"})", from_afar).status, 429);
  EXPECT_EQ(server.metric("sidestep_refusals_total{cause=\"too_many_rooms_for_address\"}"), 1);
  EXPECT_EQ(server.metric("sidestep_refusals_total{cause=\"too_many_seats_for_address\"}"), 1);
  for (const char* body : {R"({"room": "b"})", R"({"room": "c"})", R"({"room": "c"})"}) {
    EXPECT_EQ(server.join(body).status, 200);
  }
}

}  // namespace
}  // namespace sidestep::test
