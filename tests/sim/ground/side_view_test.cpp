#include <gtest/gtest.h>

#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kRunner{.size = {16, 24}, .step_height = 8};

Game side_game(const std::vector<std::string>& rows) {
  return game_of_kind(WorldKind::kSideView, side_map(rows));
}

/// Ground at y = 128 as far as x = 64, and then as high above that as `height` says.
Game profile_game(const std::function<int(int)>& height) {
  return game_of_kind(WorldKind::kSideView, carved_map({32, 32}, 6, [&](Point pixel) {
                        return pixel.y >= 128 - (pixel.x < 64 ? 0 : height(pixel.x - 64));
                      }));
}

TEST(SideView, SensesEachSide) {
  Stage stage{side_game({"####",  //
                         "#..#",  //
                         "#i##"})};
  Puppet body{stage, stage.spawn({.size = {16, 32}}, {32, 32})};
  Contacts contacts = body.contacts(3);
  EXPECT_TRUE(contacts.floor && contacts.ceiling && !contacts.one_way);
  EXPECT_TRUE(contacts.walls.contains(Heading::kWest));
  EXPECT_FALSE(contacts.near_walls.contains(Heading::kEast));
  EXPECT_EQ(contacts.grip, Fixed::from_decimal(0.25));

  body.travel({46});
  contacts = body.contacts(3);
  EXPECT_EQ(contacts.walls, HeadingSet{});
  EXPECT_TRUE(contacts.near_walls.contains(Heading::kEast));
  EXPECT_EQ(body.contacts(2).near_walls, HeadingSet{});
  EXPECT_EQ(contacts.grip, kUsualGrip);

  const Travelled stopped = body.travel({5});
  EXPECT_EQ(stopped.outcome, Outcome::kBlocked);
  EXPECT_EQ(stopped.left, Velocity{});
}

TEST(SideView, WalksOverAHillAtAnySpeedWithoutLeavingIt) {
  for (const int speed : {1, 3, 8, 24}) {
    Stage stage{side_game({"..........",  //
                           "..../`....",  //
                           ".../##`...",  //
                           "##########"})};
    Puppet body{stage, stage.spawn({.size = {16, 24}}, {16, 72})};
    body.tick({speed, 0}, 240 / speed);
    EXPECT_EQ(body.at(), (Point{256, 72})) << speed;
    body.tick({-speed, 0}, 240 / speed);
    EXPECT_EQ(body.at(), (Point{16, 72})) << speed;
    EXPECT_EQ(body.ticks_in_air, 0) << speed;
  }
}

TEST(SideView, WalksUpAndDownStairsByStepHeightOrByLip) {
  EntitySpec lipped{.size = {16, 24}};
  lipped.lips[Heading::kEast].high = lipped.lips[Heading::kWest].high = 8;
  for (const EntitySpec& spec : {kRunner, lipped}) {
    Stage stage{profile_game([](int x) { return 8 * (x / 16 + 1); })};
    Puppet body{stage, stage.spawn(spec, {48, 104})};
    EXPECT_EQ(body.contacts().walls, HeadingSet{}) << "a stair is no wall";
    body.tick({2, 0}, 24);
    EXPECT_EQ(body.at(), (Point{96, 80}));
    body.tick({-2, 0}, 24);
    EXPECT_EQ(body.at(), (Point{48, 104}));
    EXPECT_EQ(body.ticks_in_air, 0);
  }
}

TEST(SideView, AHighStepAndASteepSlopeAreWalls) {
  Stage step{profile_game([](int) { return 9; })};
  Stage steep{profile_game([](int x) { return 6 * (x + 1); })};
  for (Stage* stage : {&step, &steep}) {
    Puppet body{*stage, stage->spawn(kRunner, {40, 104})};
    body.tick({2, 0}, 20);
    EXPECT_EQ(body.at(), (Point{48, 104}));
    EXPECT_TRUE(body.contacts().walls.contains(Heading::kEast));
  }
}

TEST(SideView, TheHeadSlipsRoundACornerButNeverBackwards) {
  const auto end_of = [](int x, int across, Gait gait) {
    Stage stage{side_game({"...", "#..", "...", "###"})};
    EntitySpec spec = kRunner;
    spec.lips[Heading::kNorth] = {4, 4};
    Puppet body{stage, stage.spawn(spec, {x, 66})};
    body.travel({.x = across, .up = 6}, gait);
    return body.at();
  };
  EXPECT_EQ(end_of(28, 0, Gait::kAir), (Point{32, 60}));
  EXPECT_EQ(end_of(27, 0, Gait::kAir), (Point{27, 64}));
  EXPECT_EQ(end_of(30, -1, Gait::kAir), (Point{29, 64}));
  EXPECT_EQ(end_of(28, 0, Gait::kFlight), (Point{28, 64}));
}

TEST(SideView, DropsThroughOneFloorAtATime) {
  Stage stage{side_game({".", "=", "_", ".", ".", "#"})};
  stage.spawn({.size = {32, 4}, .one_way = true}, {0, 120});
  Puppet body{stage, stage.spawn(kRunner, {8, 0})};
  for (const int floor : {32, 80, 120, 160, 160}) {
    body.tick({}, 20);
    EXPECT_EQ(body.at().y + 24, floor);
    EXPECT_EQ(body.contacts().one_way, floor < 160);
    stage.world.travel(body.id, {{.up = Fixed::from_decimal(-0.25)}, Gait::kDrop});
  }
  EXPECT_EQ(body.travel({.up = 136}, Gait::kAir).outcome, Outcome::kDone);
}

TEST(SideView, AFootOnSolidGroundStopsADrop) {
  Stage stage{side_game({"..", "=#", ".."})};
  Puppet body{stage, stage.spawn(kRunner, {17, 8})};
  EXPECT_FALSE(body.contacts().one_way);
  EXPECT_EQ(body.travel({.up = -4}, Gait::kDrop).outcome, Outcome::kBlocked);
}

TEST(SideView, ALadderIsClimbedAndItsTopStoodOn) {
  Stage stage{side_game({"...",  //
                         "#x#",  //
                         ".x.",  //
                         "###"})};
  Puppet body{stage, stage.spawn(kRunner, {20, 72})};
  EXPECT_FALSE(body.contacts().ladder);
  body.travel({20});
  while (body.contacts().ladder) body.travel({.up = 3}, Gait::kAir);
  body.tick({}, 5);
  EXPECT_EQ(body.at(), (Point{40, 8}));
  EXPECT_TRUE(body.contacts().floor && body.contacts().ladder_below);

  body.travel({.up = -1}, Gait::kDrop);
  EXPECT_TRUE(body.contacts().ladder);
  body.tick({}, 20);
  EXPECT_EQ(body.at(), (Point{40, 72})) << "only the top of a ladder is a floor";
}

TEST(SideView, SensesWaterAtTheCentreAndTheTop) {
  Stage stage{side_game({".", "~", "~"})};
  Puppet body{stage, stage.spawn(kRunner, {8, 19})};
  EXPECT_FALSE(body.contacts().water);
  body.travel({.up = -1}, Gait::kAir);
  EXPECT_TRUE(body.contacts().water && !body.contacts().submerged);
  body.travel({.up = -12}, Gait::kAir);
  EXPECT_TRUE(body.contacts().submerged);
}

TEST(SideView, AConveyorMovesOnlyWhatStandsOnIt) {
  Stage stage{side_game({"....", "....", ">>##"})};
  const EntityId crate = stage.place("crate", {8, 48});
  const EntityId balloon = stage.spawn({.size = {8, 8}, .solid = false}, {8, 55});
  run_solids(stage, 10);
  EXPECT_EQ(stage.at(crate), (Point{28, 48}));
  run_solids(stage, 40);
  EXPECT_EQ(stage.at(crate), (Point{64, 48}));
  EXPECT_EQ(stage.at(balloon), (Point{8, 55}));
}

TEST(SideView, AStackFallsAsOneAndACoinLands) {
  Stage stage{side_game({"..", "..", "..", "#="})};
  const EntityId upper = stage.place("crate", {0, 0});
  const EntityId lower = stage.place("crate", {0, 16});
  const EntityId coin =
      stage.spawn({.size = {8, 8}, .kind = 9, .solid = false, .falls = true}, {40, 0});
  for (int tick = 0; tick < 20; ++tick) {
    run_solids(stage);
    EXPECT_EQ(stage.at(lower).y - stage.at(upper).y, 16);
  }
  EXPECT_EQ(stage.at(lower), (Point{0, 80}));
  EXPECT_EQ(stage.at(coin), (Point{40, 88}));
  EXPECT_EQ(stage[lower].motion.velocity, Velocity{});
}

TEST(SideView, ALandingThatEndsFlushStillBumps) {
  Stage stage{side_game({".", ".", "#"})};
  Puppet body{stage, stage.spawn(kRunner, {8, 32})};
  stage.listen();
  EXPECT_EQ(body.travel({.up = -8}, Gait::kAir).left, Velocity{});
  body.tick({}, 3);
  EXPECT_EQ(stage.heard("bumped"), Lines{"bumped 0,2"});
}

TEST(SideView, ACrateIsPushedOffALedge) {
  Game game = side_game({"....", "##..", "####"});
  game.entity_kinds.back().ready_made.pushable = Pushable{};
  Stage stage{game};
  const EntityId crate = stage.place("crate", {40, 16});
  Puppet body{stage, stage.spawn({.size = {16, 24}, .step_height = 16}, {20, 8})};
  body.tick({2, 0}, 14);
  body.tick({}, 10);
  EXPECT_EQ(body.at(), (Point{48, 8}));
  EXPECT_EQ(stage.at(crate), (Point{64, 48}));
}

TEST(SideView, ATeleportInMidAirEndsTheWholeStride) {
  TileMap map = side_map({"....", "....", "....", "####"});
  paint(map, {1, 1}, {.behaviour = Teleport{{112, 16}}});
  Stage stage{game_of_kind(WorldKind::kSideView, map)};
  Puppet body{stage, stage.spawn(kRunner, {14, 36})};
  const Travelled result = body.travel({.x = 8, .up = -8}, Gait::kAir);
  EXPECT_EQ(result.outcome, Outcome::kCancelled);
  EXPECT_EQ(result.left.up, Fixed::from_pixels(-8));
  EXPECT_EQ(body.at(), (Point{104, 4}));
}

}  // namespace
}  // namespace sidestep::sim
