#include <gtest/gtest.h>

#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kClimber{.size = {16, 16}, .depth = 24, .step_height = 8};

Game height_game(const std::vector<std::string>& rows, const std::map<char, TileKind>& legend = {},
                 const std::vector<EntityKind>& kinds = {}) {
  return game_of_kind(WorldKind::kIsometric, height_map(rows, legend), kinds);
}

EntityId spawn_at_height(Stage& stage, const EntitySpec& spec, Point at, int elevation) {
  Position position = position_of(at);
  position.elevation = Fixed::from_pixels(elevation);
  return stage.world.spawn(spec, position);
}

TEST(Heights, StepsUpAndDownButBumpsACliff) {
  Stage stage{height_game({".124"})};
  Puppet body{stage, stage.spawn(kClimber, {8, 8})};
  stage.listen();
  body.tick({4, 0}, 19);
  EXPECT_EQ(body.at(), (Point{80, 8}));
  EXPECT_EQ(body.elevation(), 16);
  EXPECT_EQ(stage.heard("bumped"), Lines{"bumped 3,0"});
  EXPECT_TRUE(body.contacts().walls.contains(Heading::kEast));
  body.tick({-4, 0}, 18);
  EXPECT_EQ(body.elevation(), 0);
  EXPECT_EQ(body.ticks_in_air, 0);
}

TEST(Heights, JumpsOntoALedgeRestsOnOnePixelOfItAndFallsOff) {
  Stage stage{height_game({".4.."})};
  Puppet body{stage, stage.spawn(kClimber, {16, 8})};
  body.up = Fixed::from_pixels(10);
  body.tick({1, 0}, 20);
  EXPECT_EQ(body.elevation(), 32);
  body.travel({63 - body.at().x});
  EXPECT_TRUE(body.contacts().floor);
  body.travel({1});
  EXPECT_EQ(body.elevation(), 32);
  EXPECT_FALSE(body.contacts().floor);
  body.tick({}, 10);
  EXPECT_EQ(body.elevation(), 0);
}

TEST(Heights, ARampIsWalkedEvenlyAndItsSideIsACliff) {
  for (const int speed : {1, 4, 32}) {
    Stage stage{height_game({".r4", "..."})};
    Puppet body{stage, stage.spawn(kClimber, {16, 8})};
    for (int gone = speed; gone <= 64; gone += speed) {
      body.tick({speed, 0});
      EXPECT_EQ(body.elevation(), std::min(gone, 32));
    }
    body.tick({-speed, 0}, 64 / speed);
    EXPECT_EQ(body.elevation(), 0);
    EXPECT_EQ(body.ticks_in_air, 0);
    stage.world.jump_to(body.id, position_of({40, 32}));
    EXPECT_EQ(body.travel({0, -1}).outcome, Outcome::kBlocked);
  }
}

TEST(Heights, SlidesAlongACliffAndRoundItsCorner) {
  Stage stage{height_game({"...", "44.", "..."})};
  EntitySpec spec = kClimber;
  spec.lips = Lips::all(4);
  Puppet body{stage, stage.spawn(spec, {8, 14})};
  EXPECT_EQ(body.travel({6, 6}).left, (Velocity{.x = Fixed::from_pixels(6)}));
  EXPECT_EQ(body.at(), (Point{14, 16}));
  body.travel({47});
  body.travel({0, 8});
  EXPECT_EQ(body.at(), (Point{64, 24}));
}

TEST(Heights, StandsOnEntitiesAndMeetsTheirUndersides) {
  Stage stage{height_game({"...."})};
  const EntityId bridge = spawn_at_height(stage, {.depth = 8}, {32, 0}, 30);
  Puppet body{stage, stage.spawn(kClimber, {8, 8})};
  stage.listen();
  EXPECT_EQ(body.travel({32}).outcome, Outcome::kDone);
  EXPECT_EQ(body.travel({.up = 100}, Gait::kAir).left, Velocity{});
  EXPECT_EQ(body.elevation(), 6);
  EXPECT_TRUE(body.contacts().ceiling);
  EXPECT_EQ(stage.heard(" e"), Lines{"bumped e0"});

  body.travel({30}, Gait::kAir);
  body.travel({.x = -30, .up = 1000}, Gait::kAir);
  body.travel({.up = -10'000}, Gait::kAir);
  EXPECT_EQ(body.elevation(), 38);
  EXPECT_EQ(body.contacts().standing_on, bridge);
}

TEST(Heights, AStepNeedsHeadroom) {
  Stage stage{height_game({".1"})};
  spawn_at_height(stage, {.depth = 8}, {32, 0}, 31);
  Puppet body{stage, stage.spawn(kClimber, {16, 8})};
  EXPECT_EQ(body.travel({1}).outcome, Outcome::kBlocked);
  EXPECT_EQ(body.elevation(), 0);
}

TEST(Heights, AOneWayEntityIsOnlyATop) {
  Stage stage{height_game({"..."})};
  spawn_at_height(stage, {.depth = 8, .one_way = true}, {32, 0}, 12);
  Puppet body{stage, stage.spawn(kClimber, {8, 8})};
  EXPECT_EQ(body.travel({32}).outcome, Outcome::kDone);
  body.travel({.up = 40}, Gait::kAir);
  body.tick({}, 10);
  EXPECT_EQ(body.elevation(), 20);
  EXPECT_TRUE(body.contacts().one_way);
  body.travel({.up = -30}, Gait::kDrop);
  EXPECT_EQ(body.elevation(), 0);
}

TEST(Heights, CrossesOnlyWhatItOverlapsInHeight) {
  Stage stage{height_game({"..."})};
  spawn_at_height(stage, {.solid = false, .depth = 4}, {32, 0}, 24);
  Puppet body{stage, stage.spawn(kClimber, {8, 8})};
  stage.listen();
  body.travel({32});
  EXPECT_EQ(stage.heard("crossed"), Lines{});
  body.travel({.up = 1}, Gait::kAir);
  EXPECT_EQ(stage.heard("crossed"), Lines{"crossed e0"});
  body.travel({.up = 500}, Gait::kAir);
  body.travel({.up = -600}, Gait::kAir);
  EXPECT_EQ(stage.heard("crossed"), (Lines{"uncrossed e0", "crossed e0", "uncrossed e0"}));
}

TEST(Heights, FloorTriggersWaitForFeet) {
  const std::map<char, TileKind> legend{{'T', {.behaviour = Teleport{{176, 16}}}},
                                        {'R', {.behaviour = Redirect{Heading::kWest, 5}}}};
  Stage stage{height_game({".TR>.4"}, legend)};
  Puppet body{stage, stage.spawn(kClimber, {8, 8})};
  EXPECT_EQ(body.travel({.x = 96, .up = 1}, Gait::kAir).outcome, Outcome::kDone);
  stage.run(3);
  EXPECT_EQ(body.at(), (Point{104, 8}));
  body.tick();
  EXPECT_EQ(body.at(), (Point{106, 8})) << "it is on the belt now";

  body.travel({.x = -34, .up = 50}, Gait::kAir);
  EXPECT_EQ(body.travel({.up = -50}, Gait::kAir).outcome, Outcome::kCancelled);
  EXPECT_EQ(body.at(), (Point{67, 8}));

  body.travel({.x = -27, .up = 50}, Gait::kAir);
  body.travel({.up = -80}, Gait::kAir);
  EXPECT_EQ(body.at(), (Point{168, 8}));
  EXPECT_EQ(body.elevation(), 32);
}

TEST(Heights, NothingIsLeftUnderTheFloor) {
  Stage stage{height_game({"3.~"})};
  Puppet body{stage, stage.spawn(kClimber, {24, 8})};
  EXPECT_EQ(body.elevation(), 24);
  stage.world.jump_to(body.id, position_of({40, 8}));
  EXPECT_EQ(body.elevation(), 0);
  stage.world.set_tile({1, 0}, stage.world.tile_at({0, 0}));
  EXPECT_EQ(body.elevation(), 24);
  stage.world.set_spec(body.id, kClimber);
  for (int i = 0; i < 20; ++i) {
    const Position place = stage.world.find_place_for(kClimber).value();
    EXPECT_EQ(place.elevation, stage.world.floor_under(kClimber, place));
  }
}

TEST(Heights, PlayersDoNotStartOnAPillar) {
  Stage stage{height_game({"......", ".9..9.", "......"})};
  for (int i = 0; i < 30; ++i) {
    EXPECT_EQ(stage.world.find_place_for(kClimber).value().elevation, Fixed{});
  }
}

TEST(Heights, SensesLaddersAndWater) {
  Stage stage{height_game({"~x4L"}, {{'L', {.floor_height = 96, .ladder = true}}})};
  Puppet body{stage, stage.spawn(kClimber, {48, 8})};
  while (body.contacts().ladder && !(body.contacts().floor && body.elevation() > 0)) {
    body.travel({.x = 1, .up = 2}, Gait::kAir);
  }
  EXPECT_EQ(body.elevation(), 32);
  body.travel({40});
  EXPECT_TRUE(body.contacts().ladder) << "it touches a cliff that is a ladder";

  body.travel({-72}, Gait::kAir);
  body.travel({.up = -44}, Gait::kAir);
  EXPECT_FALSE(body.contacts().water);
  body.travel({.up = -1}, Gait::kAir);
  EXPECT_TRUE(body.contacts().water && !body.contacts().submerged);
  body.tick({}, 10);
  EXPECT_TRUE(body.contacts().submerged);
}

TEST(Heights, AProjectileFliesLevel) {
  Stage stage{height_game({"1.12"})};
  Puppet arrow{stage, stage.spawn(kClimber, {8, 8})};
  arrow.travel({100}, Gait::kFlight);
  EXPECT_EQ(arrow.at(), (Point{80, 8}));
  EXPECT_EQ(arrow.elevation(), 8);
}

TEST(Heights, PlatformsCarryStacksAndSquish) {
  Stage stage{height_game({"....", "...."}, {}, {lift_kind({32, 32}, {64, 16, 48}, 4)})};
  const auto log = std::make_shared<SquishLog>();
  stage.world.set_behaviours({.entities = {nullptr, log}});
  const EntityId lift = stage.place("lift", {0, 0});
  const EntitySpec crate = stage.world.game().spec_of(2);
  Puppet upper{stage, spawn_at_height(stage, crate, {8, 8}, 24)};
  spawn_at_height(stage, crate, {4, 4}, 8);
  run_solids(stage, 21);
  EXPECT_EQ(upper.at(), (Point{72, 24}));
  EXPECT_EQ(upper.elevation(), 72);

  stage.spawn({.size = {128, 64}, .kind = 9, .depth = 16}, {0, 0});
  run_solids(stage, 20);
  EXPECT_EQ(stage[lift].position.elevation, Fixed::from_pixels(16));
  EXPECT_EQ(upper.elevation(), 40);
  ASSERT_FALSE(log->lines.empty());
  EXPECT_EQ(log->lines[0], "e3 by e0");
}

TEST(Heights, APathGoesRoundByTheRampAndComesBackOverTheEdge) {
  Stage stage{height_game({"...44",  //
                           ".9944",  //
                           "..r44"})};
  EntitySpec spec = kClimber;
  spec.kind = 9;
  spec.falls = true;
  spec.speed = Fixed::from_pixels(4);
  Puppet body{stage, stage.spawn(spec, {72, 8})};
  const EntityId flag = stage.spawn({.size = {16, 16}, .solid = false}, {136, 8});
  stage.world.walk(body.id, Course::to(flag));
  run_solids(stage, 100);
  EXPECT_EQ(body.at(), (Point{136, 8}));
  EXPECT_EQ(body.elevation(), 32);

  stage.world.jump_to(flag, position_of({40, 8}));
  run_solids(stage, 40);
  EXPECT_EQ(body.at(), (Point{40, 8}));
  EXPECT_EQ(body.elevation(), 0);
}

TEST(Heights, ATileMoverClimbsARamp) {
  Stage stage{height_game({".r47"})};
  Puppet body{stage, stage.spawn({.tile_mover = true, .depth = 8, .step_height = 4}, {0, 0})};
  EXPECT_EQ(stage.world.slide(body.id, pixels(96, 0)), (MoveResult{Outcome::kBlocked, 64}));
  EXPECT_EQ(body.elevation(), 32);
}

}  // namespace
}  // namespace sidestep::sim
