#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "server/api/api.hpp"
#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

class Routes : public testing::Test {
 protected:
  HttpAnswer ask(const std::vector<Route>& routes, const char* method, const char* path,
                 NamedValues query = {}) {
    const HttpRequest request{method, path, std::move(query), {{"authorization", "Bearer secret"}}};
    return dispatch(routes, request, rig.now, rig.metrics);
  }

  Rig rig{config::Settings{.server = {.admin_token = "secret"}}};
  Advertiser advertiser{rig.settings.server, 7777};
  TransportServers transports;
  ApiContext api{rig.settings, rig.lobby, rig.router, advertiser, transports, rig.metrics};
};

TEST_F(Routes, AReloadLoadsInTheBackgroundAndThenAnswers) {
  int loads = 0;
  api.load_worlds = [&] {
    ++loads;
    return HostedWorlds{
        std::make_shared<HostedWorld>(host_world(field_settings("new"), open_field(9, 9)))};
  };
  std::function<void()> work;
  std::function<void()> then;
  api.in_background = [&](auto first, auto second) {
    work = std::move(first);
    then = std::move(second);
  };
  int status = 0;
  std::get<LateResponse>(ask(admin_routes(api), "POST", "/v1/admin/reload"))(
      [&](const HttpResponse& response) { status = response.status; });
  EXPECT_EQ(loads, 0);
  work();
  EXPECT_EQ(loads, 1);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(rig.lobby.worlds().front()->settings.name, "field");
  then();
  EXPECT_EQ(status, 200);
  EXPECT_EQ(rig.lobby.worlds().front()->settings.name, "new");
}

TEST_F(Routes, TheRoomListIsMadeOnceForEachChange) {
  const std::vector<Route> routes = public_routes(api);
  const auto list = [&] {
    return std::get<HttpResponse>(ask(routes, "GET", "/v1/rooms")).shared_body;
  };
  const auto rooms = [&] { return nlohmann::json::parse(*list())["rooms"]; };
  EXPECT_TRUE(rooms().empty());
  const Seat& seat = *rig.reserve().seat;
  const RoomId room = seat.room->id;
  EXPECT_EQ(rooms()[0]["players"], 1);
  EXPECT_EQ(list(), list());
  rig.lobby.kick(seat.profile.id, {}, rig.now);
  EXPECT_EQ(rooms()[0]["players"], 0);
  rig.lobby.close_room(room, {}, rig.now);
  EXPECT_TRUE(rooms().empty());
}

TEST_F(Routes, TheRoomListIsMadeAtABoundedRateHoweverFastRoomsChange) {
  const std::vector<Route> routes = public_routes(api);
  const auto list = [&] {
    return std::get<HttpResponse>(ask(routes, "GET", "/v1/rooms")).shared_body;
  };
  std::set<std::shared_ptr<const std::string>> made;
  for (int change = 0; change < 60; ++change) {
    rig.reserve();
    made.insert(list());
  }
  EXPECT_EQ(made.size(), 20);
  rig.stall(std::chrono::milliseconds{50});
  EXPECT_EQ(nlohmann::json::parse(*list())["rooms"][0]["players"], 60);
}

TEST_F(Routes, WrongKeysForTheListAndForJoinsShareOneLimit) {
  rig.settings.server.join_key = "key";
  const std::vector<Route> routes = public_routes(api);
  const auto status = [&](const char* method, const char* path, const std::string& key,
                          const char* from = "192.0.2.1") {
    const HttpRequest request{.method = method,
                              .path = path,
                              .headers = {{"authorization", "Bearer " + key}},
                              .client = protocol::parse_ip_address(from).value()};
    return std::get<HttpResponse>(dispatch(routes, request, rig.now, rig.metrics)).status;
  };
  for (int guess = 0; guess < rig.settings.limits.joins_per_second; ++guess) {
    EXPECT_EQ(status("GET", "/v1/rooms", "guess"), 401);
  }
  EXPECT_EQ(status("GET", "/v1/rooms", "guess"), 429);
  EXPECT_EQ(status("POST", "/v1/join", "guess"), 429);
  EXPECT_EQ(status("GET", "/v1/rooms", "guess", "192.0.2.2"), 401);
  EXPECT_EQ(status("GET", "/v1/rooms", "key"), 200);
}

TEST_F(Routes, ListingThePlayersOfNoRoomIsAnError) {
  const RoomEntry& room = *rig.reserve().seat->room;
  const auto status = [&](const std::string& id) {
    return std::get<HttpResponse>(
               ask(admin_routes(api), "GET", "/v1/admin/players", {{"room_id", id}}))
        .status;
  };
  EXPECT_EQ(status(std::to_string(number(room.id))), 200);
  EXPECT_EQ(status(room.name), 404);
  EXPECT_EQ(status("99"), 404);
}

}  // namespace
}  // namespace sidestep::server
