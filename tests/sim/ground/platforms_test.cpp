#include <gtest/gtest.h>

#include "sim/tiles/timetable.hpp"
#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

Game lift_game(const TileMap& map, const EntityKind& lift) {
  return game_of_kind(WorldKind::kSideView, map, {lift});
}

std::shared_ptr<SquishLog> log_squishes(Stage& stage) {
  auto log = std::make_shared<SquishLog>();
  Behaviours behaviours;
  behaviours.set_entities(stage.world.game(), "lift", log);
  stage.world.set_behaviours(behaviours);
  return log;
}

TEST(Timetable, GoesOutAndBackOrRoundWithPauses) {
  Platform platform{{{8, 0}, {8, 6}}, Fixed::from_pixels(2), 1};
  const auto places = [&](int ticks) {
    std::vector<Point> all;
    for (int tick = 0; tick <= ticks; ++tick) {
      const Waypoint at = Timetable{platform}.at(tick);
      all.push_back({at.x, at.y});
    }
    return all;
  };
  const std::vector<Point> there{{0, 0}, {2, 0}, {4, 0}, {6, 0}, {8, 0},
                                 {8, 0}, {8, 2}, {8, 4}, {8, 6}, {8, 6}};
  EXPECT_EQ(places(9), there);
  EXPECT_EQ(places(12).back(), (Point{8, 0}));
  EXPECT_EQ(places(18).back(), (Point{0, 0}));
  EXPECT_EQ(places(19).back(), (Point{2, 0}));
  platform.loop = true;
  EXPECT_EQ(places(14).back(), (Point{0, 0})) << "the way home is 10 pixels";
  EXPECT_EQ(places(16).back(), (Point{2, 0}));
}

TEST(Timetable, CopesWithTheLargestAndTheEmptiest) {
  constexpr int kFar = kMaxExtent;
  const Timetable slow{{{{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}}, Fixed{1}, kMaxPauseTicks}};
  EXPECT_EQ(slow.at(UINT32_MAX).x, 37837);
  EXPECT_EQ((Timetable{{{{0, 0}}, Fixed{1}}}.at(5)), Waypoint{});
  EXPECT_EQ((Timetable{{{{9, 0}}, Fixed{}}}.at(5)), Waypoint{});
}

TEST(Platforms, CarryARowAndAStackEveryWay) {
  for (const Waypoint end : {Waypoint{60, 0}, {-60, 0}, {0, 60}, {0, -60}, {-45, 60}, {60, -45}}) {
    for (const bool one_way : {false, true}) {
      Stage stage{lift_game(open_map(), lift_kind({64, 8}, end, 5, one_way))};
      const std::vector<Point> places{{8, -32}, {0, -16}, {16, -16}, {63, -16}};
      std::vector<EntityId> crates;
      crates.reserve(places.size());
      for (const Point place : places) crates.push_back(stage.place("crate", place));
      const EntityId lift = stage.place("lift", {0, 0});
      EXPECT_EQ(stage.world.riders_of(lift), crates);
      for (int tick = 0; tick < 40; ++tick) {
        run_solids(stage);
        const Point by = stage.at(lift);
        for (std::size_t i = 0; i < crates.size(); ++i) {
          ASSERT_EQ(stage.at(crates[i]), (Point{places[i].x + by.x, places[i].y + by.y}));
        }
      }
      EXPECT_NE(stage.at(lift), Point{});
    }
  }
}

TEST(Platforms, TwoSideBySideCarryOnce) {
  Stage stage{lift_game(open_map(), lift_kind({32, 8}, {100}, 3))};
  stage.place("lift", {0, 0});
  stage.place("lift", {32, 0});
  const EntityId crate = stage.place("crate", {24, -16});
  run_solids(stage, 10);
  EXPECT_EQ(stage.at(crate), (Point{54, -16}));
}

TEST(Platforms, ABlockedCarryIsHarmless) {
  Stage stage{lift_game(open_map({{2, -1}}), lift_kind({64, 8}, {200}, 4))};
  const auto log = log_squishes(stage);
  const EntityId lift = stage.place("lift", {0, 0});
  const EntityId crate = stage.place("crate", {40, -16});
  run_solids(stage, 10);
  EXPECT_EQ(stage.at(lift), (Point{40, 0}));
  EXPECT_EQ(stage.at(crate), (Point{48, -16}));
  EXPECT_EQ(log->lines, Lines{});
}

TEST(Platforms, ABlockedPushSquishesTheRowAndThePlatformWaits) {
  Stage stage{lift_game(side_map({"...#", "####"}), lift_kind({16, 32}, {60}, 5))};
  const auto log = log_squishes(stage);
  const EntityId lift = stage.place("lift", {0, 0});
  const EntityId near = stage.place("crate", {20, 16});
  const EntityId far = stage.place("crate", {40, 16});
  run_solids(stage, 9);
  EXPECT_EQ(log->lines, Lines{});
  run_solids(stage);
  EXPECT_EQ(log->lines, (Lines{"e2 by e0", "e1 by e0"}));
  run_solids(stage, 5);
  EXPECT_EQ(stage.at(lift), (Point{48, 0}));
  EXPECT_EQ(stage.at(near), (Point{64, 16}));

  stage.world.despawn(far);
  run_solids(stage, 3);
  EXPECT_EQ(stage.at(lift), (Point{60, 0}));
  run_solids(stage, 12);
  EXPECT_EQ(stage.at(lift), (Point{0, 0})) << "it kept to its path";
}

TEST(Platforms, ASquishThatMakesRoomCostsNoTime) {
  Stage stage{lift_game(side_map({".", ".", "#"}), lift_kind({32, 8}, {.y = 56}, 4))};
  const auto log = log_squishes(stage);
  log->also = [&](const Contact& contact) { stage.world.despawn(contact.mover); };
  const EntityId lift = stage.place("lift", {0, 0});
  stage.place("crate", {8, 48});
  run_solids(stage, 14);
  EXPECT_EQ(stage.at(lift), (Point{0, 56}));
  EXPECT_EQ(log->lines, Lines{"e1 by e0"});
}

TEST(Platforms, AOneWayOnePassesUpThroughARiderUnderACeiling) {
  Stage stage{lift_game(open_map({{0, -2}}), lift_kind({32, 8}, {.y = -40}, 4, true))};
  const auto log = log_squishes(stage);
  const EntityId lift = stage.place("lift", {0, 0});
  const EntityId rider = stage.spawn({.size = {16, 16}}, {8, -16});
  run_solids(stage, 10);
  EXPECT_EQ(stage.at(lift), (Point{0, -40}));
  EXPECT_EQ(stage.at(rider), (Point{8, -32}));
  EXPECT_EQ(log->lines, Lines{});
}

TEST(Platforms, PushUpASlope) {
  Stage stage{lift_game(side_map({"....", "../#", "####"}), lift_kind({16, 64}, {80}, 4))};
  stage.place("lift", {0, 0});
  const EntityId crate = stage.place("crate", {20, 48});
  run_solids(stage, 20);
  EXPECT_EQ(stage.at(crate), (Point{96, 16}));
}

TEST(Platforms, OnlyPushInATopDownWorld) {
  Stage stage{game_of_kind(WorldKind::kTopDown, open_map(), {lift_kind({32, 32}, {40}, 4)})};
  stage.place("lift", {0, 0});
  const EntityId ahead = stage.place("crate", {36, 8});
  const EntityId beside = stage.place("crate", {8, -16});
  run_solids(stage, 10);
  EXPECT_EQ(stage.at(ahead), (Point{72, 8}));
  EXPECT_EQ(stage.at(beside), (Point{8, -16}));
}

TEST(Platforms, ACarryIsAMoveUnderThePlatformsAndKeepsTheRemainder) {
  Stage stage{lift_game(open_map(), lift_kind({64, 8}, {}, 0))};
  const EntityId lift = stage.place("lift", {0, 0});
  const EntityId crate = stage.place("crate", {14, -16});
  stage.world.slide(crate, {Fixed::from_decimal(0.5)});
  stage.listen();
  EntityId under;
  stage.on_notice = [&](Notice, const Contact& contact) {
    if (contact.mover == crate) under = stage.world.current_move()->interrupted->mover;
  };
  EXPECT_EQ(stage.world.move_platform(lift, {3}), (MoveResult{Outcome::kDone, 3}));
  EXPECT_EQ(stage.heard("1,-1"), Lines{"entered 1,-1"});
  EXPECT_EQ(under, lift);
  EXPECT_EQ(stage[crate].motion.remainder.x, Fixed::from_decimal(0.5));
  EXPECT_EQ(stage.world.move_platform(lift, {4097}).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.move_platform({}, {1}).outcome, Outcome::kRefused);
}

TEST(Platforms, ATeleportInTheMiddleOfARideLeavesTheRiderWhereItLeads) {
  TileMap map = open_map({{10, 1}});
  paint(map, {2, -1}, {.behaviour = Teleport{{336, 24}}});
  paint(map, {2, 0}, {.behaviour = Teleport{{336, 200}}});
  Stage stage{lift_game(map, lift_kind({64, 8}, {200}, 7))};
  const EntityId lift = stage.place("lift", {0, 0});
  const EntityId behind = stage.place("crate", {0, -16});
  Puppet body{stage, stage.spawn({.size = {16, 16}}, {38, -16})};
  body.tick({}, 2);
  EXPECT_EQ(body.at(), (Point{328, 16})) << "the rest of the carry is dropped";
  EXPECT_TRUE(body.contacts().floor && !body.contacts().standing_on);
  EXPECT_EQ(stage.at(lift), (Point{14, 0})) << "no trigger moves a platform";
  EXPECT_EQ(stage.world.riders_of(lift), std::vector{behind});
  EXPECT_EQ(stage.at(behind), (Point{14, -16}));
  EXPECT_EQ(stage.world.current_move(), nullptr);
}

TEST(Platforms, ARedirectInTheMiddleOfARideLeavesTheRiderRiding) {
  TileMap map = open_map();
  paint(map, {2, -1}, {.behaviour = Redirect{Heading::kWest, 20}});
  Stage stage{lift_game(map, lift_kind({64, 8}, {200}, 7))};
  const EntityId lift = stage.place("lift", {0, 0});
  Puppet body{stage, stage.spawn({.size = {16, 16}}, {38, -16})};
  body.tick({}, 2);
  EXPECT_EQ(body.at(), (Point{38 + 14 - 20, -16}));
  EXPECT_EQ(body.contacts().standing_on, lift);
  EXPECT_EQ(body.ticks_in_air, 0);
}

TEST(Platforms, ARidersNoticeMayDespawnThePlatform) {
  Stage stage{lift_game(open_map(), lift_kind({64, 8}, {200}, 7))};
  const EntityId lift = stage.place("lift", {0, 0});
  const EntityId crate = stage.place("crate", {14, -16});
  stage.listen();
  stage.on_notice = [&](Notice, const Contact& contact) {
    if (contact.mover == crate) stage.world.despawn(lift);
  };
  run_solids(stage);
  EXPECT_EQ(stage.at(crate), (Point{17, -15}));
}

TEST(Platforms, OneThatIsSpawnedLateStartsFromItsOwnPlace) {
  Stage stage{lift_game(open_map(), lift_kind({64, 8}, {40}, 4))};
  run_solids(stage, 13);
  const EntityId lift = stage.place("lift", {100, 0});
  run_solids(stage, 10);
  EXPECT_EQ(stage.at(lift), (Point{140, 0}));
}

}  // namespace
}  // namespace sidestep::sim
