#include "client/bots/walker.hpp"

#include <gtest/gtest.h>

#include "client/bots/referee.hpp"
#include "sim/core/bodies.hpp"
#include "sim/players/steer.hpp"
#include "tests/client/scripted_server.hpp"

namespace sidestep::client {
namespace {

/// A player who starts in the first open cell, and moves as a `Walker`'s stick says.
struct WalkerCourse {
  WalkerCourse(const std::vector<std::string>& rows, const sim::EntitySpec& spec)
      : world{map_of(rows)}, player{world.spawn(spec, sim::position_of({32, 32}))} {}

  static std::shared_ptr<const sim::TileMap> map_of(const std::vector<std::string>& rows) {
    sim::TileMap map{.columns = static_cast<int>(rows[0].size()),
                     .rows = static_cast<int>(rows.size()),
                     .kinds = {{}, {.solid = true}}};
    for (const std::string& row : rows) {
      for (const char cell : row) map.cells.push_back(cell == '#' ? 1 : 0);
    }
    return std::make_shared<sim::TileMap>(map);
  }

  /// Whether it arrived within so many ticks.
  bool walk(const Location& goal, int ticks, double range = 0) {
    for (; ticks > 0; --ticks) {
      const sim::Entity& entity = *world.find(player);
      const sim::Stick stick = walker.step(world, entity, goal, range);
      if (walker.arrived()) return true;
      sim::steer(world, player, stick, entity.spec.speed);
    }
    return false;
  }

  [[nodiscard]] double gap_to(const Location& goal) const {
    return distance_between({sim::centre_of(world.find(player)->box())}, goal);
  }

  sim::World world;
  sim::EntityId player;
  Walker walker{1};
};

const std::vector<std::string> kWalkerMaze{"#########",  //
                                           "#.#...#.#",  //
                                           "#.#.#.#.#",  //
                                           "#...#...#",  //
                                           "#########"};
constexpr Location kEndOfWalkerMaze{{240, 48}};

sim::EntitySpec walking_body(int size, double speed) {
  return {.size = {size, size}, .speed = sim::Fixed::from_decimal(speed)};
}

TEST(BotWalker, TakesCornersAtAnySizeAndSpeedWithLittleDelay) {
  constexpr int kPathPixels = 14 * 32;
  for (const int size : {8, 24, 31, 32}) {
    for (const double speed : {1.5, 5.33, 11.0, 40.0}) {
      WalkerCourse course{kWalkerMaze, walking_body(size, speed)};
      ASSERT_TRUE(course.walk(kEndOfWalkerMaze, static_cast<int>(kPathPixels / speed) + 40))
          << size << " pixels wide, at " << speed;
      EXPECT_LE(course.gap_to(kEndOfWalkerMaze), 2) << size << " pixels wide, at " << speed;
    }
  }
}

TEST(BotWalker, StepsFromTileToTile) {
  sim::EntitySpec body = walking_body(32, 2);
  body.tile_mover = true;
  WalkerCourse course{kWalkerMaze, body};
  ASSERT_TRUE(course.walk(kEndOfWalkerMaze, 14 * 16 + 20));
  EXPECT_EQ(course.gap_to(kEndOfWalkerMaze), 0);
}

TEST(BotWalker, StopsWithinItsRangeOrAgainstAWall) {
  WalkerCourse course{kWalkerMaze, walking_body(24, 4)};
  ASSERT_TRUE(course.walk(kEndOfWalkerMaze, 200, 50));
  EXPECT_NEAR(course.gap_to(kEndOfWalkerMaze), 48, 2);
  constexpr Location kInTheWall{{240, 28}};
  ASSERT_TRUE(course.walk(kInTheWall, 200));
  EXPECT_LE(course.gap_to(kInTheWall), 20);
}

TEST(BotWalker, IsBlockedByABodyInTheOnlyWayUntilItGoes) {
  WalkerCourse course{kWalkerMaze, walking_body(24, 4)};
  const sim::EntityId crate = course.world.spawn({.kind = 0}, sim::position_of({128, 32}));
  EXPECT_FALSE(course.walk(kEndOfWalkerMaze, 200));
  EXPECT_TRUE(course.walker.blocked());
  course.world.despawn(crate);
  EXPECT_TRUE(course.walk(kEndOfWalkerMaze, 200));
  EXPECT_FALSE(course.walker.blocked());
}

TEST(BotWalker, IsBlockedByAGoalOnAnotherLevel) {
  WalkerCourse course{kWalkerMaze, walking_body(24, 4)};
  EXPECT_FALSE(course.walk({{48, 48}, 1}, 5));
  EXPECT_TRUE(course.walker.blocked());
}

TEST(RefereeOfDistantPlayers, JudgesOnlyThoseWhoseTilesAreSureToHaveCome) {
  const std::vector<std::string> wall{std::string(100, '#')};
  sim::Game game = sim::game_of(WalkerCourse::map_of(wall));
  game.levels.push_back({"cellar", WalkerCourse::map_of(wall)});
  const auto violations_of = [&](int x, sim::LevelId level) {
    test::ScriptedServer server{Transport::kWebSocket, game};
    v1::ServerPacket packet = test::ScriptedServer::snapshot(1);
    std::string record;
    protocol::write_entity(0, {1, {{x, 0}}, {.size = {24, 24}, .solid = true, .level = level}},
                           record);
    packet.mutable_snapshot()->add_entities()->ParseFromString(record);
    Referee referee;
    referee.watch(server.session, server.say(packet), {});
    return referee.violations();
  };
  EXPECT_EQ(violations_of(320, 0), 1U);
  EXPECT_EQ(violations_of(2000, 0), 0U);
  EXPECT_EQ(violations_of(320, 1), 0U);
}

}  // namespace
}  // namespace sidestep::client
