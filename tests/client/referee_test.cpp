// The referee in worlds that have heights.
#include <gtest/gtest.h>

#include "client/bots/referee.hpp"
#include "client/bots/tactics.hpp"
#include "tests/client/scripted_server.hpp"

namespace sidestep::client {
namespace {

struct Hearing {
  explicit Hearing(const sim::Game& game) : server{Transport::kWebSocket, game} {}

  /// Whether a snapshot of a player there, 16 pixels wide and 40 tall, is a violation.
  bool objects_to(sim::Point corner, int elevation, v1::Snapshot snapshot = {}) {
    snapshot.set_tick(server.session.view().tick() + 1);
    v1::Entity& entity = *snapshot.add_entities();
    std::string record;
    protocol::write_entity(0, {1, {corner}, {.size = {16, 16}, .solid = true, .depth = 40}},
                           record);
    entity.ParseFromString(record);
    entity.set_elevation(elevation);
    v1::ServerPacket packet;
    *packet.mutable_snapshot() = snapshot;
    const std::uint64_t before = referee.violations();
    referee.watch(server.session, server.say(packet), {});
    return referee.violations() > before;
  }

  test::ScriptedServer server;
  Referee referee;
};

TEST(RefereeOfHeights, ObjectsToFeetUnderAFloorOrARamp) {
  const sim::TileMap map{.columns = 3,
                         .rows = 1,
                         .kinds = {{}, {.ramp = {sim::Heading::kEast, 32}}, {.floor_height = 32}},
                         .cells = {0, 1, 2}};
  sim::Game game = sim::game_of(std::make_shared<sim::TileMap>(map));
  game.kind = sim::WorldKind::kIsometric;
  Hearing hearing{game};
  EXPECT_FALSE(hearing.objects_to({16, 0}, 0));
  EXPECT_TRUE(hearing.objects_to({16, 0}, -1));
  EXPECT_FALSE(hearing.objects_to({32, 0}, 16));
  EXPECT_TRUE(hearing.objects_to({32, 0}, 14));
  EXPECT_FALSE(hearing.objects_to({70, 0}, 32));
  EXPECT_TRUE(hearing.objects_to({70, 0}, 31));
}

/// Two rooms of 100 by 100, side by side. The east one is 20 higher, and has a corner cut off.
sim::Game two_rooms() {
  const sim::SectorMap map{.lines = {{{0, -100}, {0, 0}, 0},
                                     {{0, 0}, {100, 0}, 0},
                                     {{100, 0}, {100, -100}, 0, 1},
                                     {{100, -100}, {0, -100}, 0},
                                     {{100, 0}, {200, 0}, 1},
                                     {{200, 0}, {200, -50}, 1},
                                     {{200, -50}, {150, -100}, 1},
                                     {{150, -100}, {100, -100}, 1}},
                           .sectors = {{0, 100}, {20, 100}}};
  return {.levels = {sim::sector_level("rooms", std::make_shared<sim::SectorMap>(map))},
          .kind = sim::WorldKind::kSectors};
}

TEST(RefereeOfSectors, ObjectsToWallsAndTheOutsideButNotToRounding) {
  Hearing hearing{two_rooms()};
  EXPECT_FALSE(hearing.objects_to({0, 0}, 0));
  EXPECT_TRUE(hearing.objects_to({-2, 0}, 0));
  EXPECT_FALSE(hearing.objects_to({159, 59}, 20));
  EXPECT_TRUE(hearing.objects_to({160, 59}, 20));
  EXPECT_TRUE(hearing.objects_to({300, 20}, 20));
  EXPECT_TRUE(hearing.objects_to({sim::kMaxPixel, 20}, 20));
}

TEST(RefereeOfSectors, ObjectsToFloorsAndCeilingsAsTheyAreNow) {
  Hearing hearing{two_rooms()};
  EXPECT_FALSE(hearing.objects_to({84, 20}, 0));
  EXPECT_TRUE(hearing.objects_to({85, 20}, 0));
  EXPECT_FALSE(hearing.objects_to({85, 20}, 60));
  EXPECT_TRUE(hearing.objects_to({85, 20}, 61));

  v1::Snapshot news;
  news.set_more_sectors(true);
  EXPECT_FALSE(hearing.objects_to({120, 20}, 0, news)) << "the floor may have sunk";
  news.Clear();
  news.add_sectors()->set_sector(1);
  news.mutable_sectors(0)->set_ceiling(sim::Fixed::from_pixels(100).raw);
  EXPECT_FALSE(hearing.objects_to({120, 20}, 0, news));
  news.mutable_sectors(0)->set_sector(2);
  EXPECT_TRUE(hearing.objects_to({20, 20}, 0, news)) << "there is no such sector";
}

TEST(BotTactics, OnlyWandersInAPlainTopDownWorld) {
  test::ScriptedServer server{Transport::kWebSocket, *test::ScriptedServer::game()};
  Tactics tactics{1};
  int turns = 0;
  Input last = tactics.next(server.session);
  for (int tick = 0; tick < 2000; ++tick) {
    const Input input = tactics.next(server.session);
    ASSERT_EQ(input.buttons | input.aim, 0U);
    ASSERT_EQ(std::max(std::abs(input.stick_x), std::abs(input.stick_y)), 127);
    turns += input.stick_x != last.stick_x || input.stick_y != last.stick_y ? 1 : 0;
    last = input;
  }
  EXPECT_NEAR(turns, 2000.0 / 20 * 7 / 8, 25);
}

TEST(BotTactics, IdlesOrHeadsForTheMiddleWhenAsked) {
  test::ScriptedServer server{Transport::kWebSocket, *test::ScriptedServer::game()};
  server.session.skim();
  v1::ServerPacket packet = test::ScriptedServer::snapshot(1);
  packet.mutable_snapshot()->set_x(90);
  packet.mutable_snapshot()->set_y(16);
  ASSERT_EQ(server.say(packet), Session::Read::kSnapshot);
  Tactics idler{1, BotBehaviour::kIdle};
  Tactics joiner{1, BotBehaviour::kCrowd};
  int westward = 0;
  for (int tick = 0; tick < 2000; ++tick) {
    const Input rest = idler.next(server.session);
    ASSERT_EQ(std::abs(rest.stick_x) + std::abs(rest.stick_y), 0);
    const Input input = joiner.next(server.session);
    westward += input.stick_x == -127 && input.stick_y == 0 ? 1 : 0;
  }
  EXPECT_GT(westward, 1100);
  EXPECT_LT(westward, 1800) << "it also strays";
}

}  // namespace
}  // namespace sidestep::client
