#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "sim/characters/controls.hpp"
#include "sim/characters/tick.hpp"
#include "tests/sim/sectors_room/hallway.hpp"

namespace sidestep::sim::hallways {
namespace {

using testing::ElementsAre;

TEST(SectorBodies, NoSpeedTunnelsThroughAThinDoor) {
  for (const std::int64_t speed : {100, 10'000, 1 << 30}) {
    Hallway hall{{{}, {.length = 1, .ceiling = 0}, {.length = 4000}}};
    const EntityId id = hall.put(kPlayerKind, 64);
    EXPECT_EQ(hall.world.slide(id, pixels(speed, 0)).outcome, Outcome::kBlocked);
    EXPECT_EQ(hall.x(id), 111);
  }
}

TEST(SectorBodies, AWallLeavesTheMomentumAlongIt) {
  Hallway hall{{{.length = 512}}};
  const EntityId id = hall.put(kPlayerKind, 64, 16);
  const Travelled result = hall.world.travel(id, {{px(20), px(20), {}}});
  EXPECT_EQ(result.outcome, Outcome::kBlocked);
  EXPECT_NEAR(static_cast<double>(result.left.x.raw), static_cast<double>(px(20).raw), 4);
  EXPECT_EQ(result.left.y, Fixed{});
  EXPECT_EQ(hall.at(id).y, px(16));
  EXPECT_GE(hall.x(id), 83);
}

TEST(SectorBodies, ClimbsStepsButNotLedgesNorUnderLintels) {
  Hallway stairs{{{}, {.length = 16, .floor = 24}, {.floor = 48}, {.floor = 73, .ceiling = 256}}};
  const EntityId id = stairs.put(kPlayerKind, 64);
  stairs.go(id, 400);
  EXPECT_EQ(stairs.z(id), px(48));
  EXPECT_EQ(stairs.x(id), 255);

  for (const int ceiling : {55, 56}) {
    Hallway hall{{{}, {.ceiling = ceiling}}};
    EXPECT_EQ(hall.go(hall.put(kPlayerKind, 64), 128).outcome,
              ceiling == 56 ? Outcome::kDone : Outcome::kBlocked);
  }
}

TEST(SectorBodies, LineFlagsStopAllOrAllButPlayersAndNeverAProjectile) {
  for (const int flags : {1, 2}) {
    Hallway hall{{{.line_flags = flags}, {}}};
    EXPECT_EQ(hall.go(hall.put(kPlayerKind, 64, 32), 128).outcome == Outcome::kDone, flags == 2);
    EXPECT_EQ(hall.go(hall.put(kWalker, 64, 96), 128).outcome, Outcome::kBlocked);
    const Stride flight{{px(128), {}, {}}, Gait::kFlight};
    EXPECT_EQ(hall.world.travel(hall.put(kCoin, 64, 160), flight).outcome, Outcome::kDone);
  }
}

TEST(SectorBodies, WhatFallsLeavesALedgeAndWhatDoesNotShunsIt) {
  Hallway hall{{{.floor = 16}, {}, {.floor = -100}}};
  const EntityId crate = hall.put(kCrate, 64, 64);
  const EntityId walker = hall.put(kWalker, 64, 192);
  hall.world.slide(crate, pixels(256, 0));
  EXPECT_EQ(hall.world.slide(walker, pixels(256, 0)).outcome, Outcome::kBlocked);
  EXPECT_EQ(hall.z(walker), px(0));
  EXPECT_EQ(hall.x(walker), 239);
  hall.run(3);
  EXPECT_EQ(hall.z(crate), px(16 - 1 - 2 - 3));
  hall.run(20);
  EXPECT_EQ(hall.z(crate), px(-100));
  EXPECT_EQ(hall.world.find(crate)->motion.velocity, Velocity{});
}

TEST(SectorBodies, AThrownCrateIsSlowedByTheFloorAndStoppedByAWall) {
  Hallway hall{{{.length = 512}}};
  const EntityId id = hall.put(kCrate, 64);
  hall.world.set_motion(id, {.velocity = {px(12), {}, {}}});
  hall.run(100);
  EXPECT_EQ(hall.x(id), 64 + 127);  // Just short of 12 / (1 - 29/32).
  hall.world.set_motion(id, {.velocity = {px(20), px(200), {}}});
  hall.run(1);
  EXPECT_EQ(hall.world.find(id)->motion.velocity, Velocity{});
}

TEST(SectorBodies, PassOverAndUnderOneAnotherUnlessTheyAreTall) {
  for (const bool tall : {false, true}) {
    Game game = game_on(row_of({{.length = 512, .ceiling = 256}}));
    game.tall_bodies = tall;
    Hallway hall{game};
    hall.put(kWalker, 128, 64);
    hall.put(kWalker, 128, 192, 56);
    const Outcome expected = tall ? Outcome::kBlocked : Outcome::kDone;
    EXPECT_EQ(hall.go(hall.put(kPlayerKind, 64, 64, 56), 128).outcome, expected);
    EXPECT_EQ(hall.go(hall.put(kPlayerKind, 64, 192), 128).outcome, expected);
    EXPECT_EQ(hall.go(hall.put(kPlayerKind, 20, 192, 57), 128).outcome, Outcome::kBlocked);
  }
}

TEST(SectorBodies, LandsOnAHeadAndKnocksOnTheCeiling) {
  Hallway hall{{{.ceiling = 256}}};
  const EntityId under = hall.put(kWalker, 64);
  const EntityId id = hall.put(kPlayerKind, 70, kMiddle, 150);
  hall.listen_to_player();
  EXPECT_FALSE(hall.world.sense(id).floor);
  EXPECT_EQ(hall.world.travel(id, {{{}, {}, px(-500)}, Gait::kAir}).left, Velocity{});
  EXPECT_EQ(hall.z(id), px(56));
  EXPECT_EQ(hall.world.sense(id).standing_on, under);
  EXPECT_THAT(hall.heard(), ElementsAre("bumped e0"));
  hall.world.travel(id, {{{}, {}, px(500)}, Gait::kAir});
  EXPECT_EQ(hall.z(id), px(200));
  EXPECT_TRUE(hall.world.sense(id).ceiling);
}

TEST(SectorBodies, AOneWayBodyBlocksOnlyFromAbove) {
  Game game = game_on(row_of({{.length = 512, .ceiling = 256}}));
  game.entity_kinds[kWalker].spec.one_way = true;
  Hallway hall{game};
  hall.put(kWalker, 128);
  const EntityId id = hall.put(kPlayerKind, 64);
  EXPECT_EQ(hall.go(id, 64).outcome, Outcome::kDone);
  hall.world.travel(id, {{{}, {}, px(100)}, Gait::kAir});
  hall.world.travel(id, {{{}, {}, px(-100)}, Gait::kAir});
  EXPECT_EQ(hall.z(id), px(56));
  EXPECT_TRUE(hall.world.sense(id).one_way);
  hall.world.travel(id, {{{}, {}, px(-100)}, Gait::kDrop});
  EXPECT_EQ(hall.z(id), px(0));
}

TEST(SectorBodies, SensesWallsFromTheAir) {
  Hallway hall{{Bay{}}};
  const Contacts contacts = hall.world.sense(hall.put(kPlayerKind, 16, 18, 10), 3);
  EXPECT_TRUE(contacts.walls.contains(Heading::kWest));
  EXPECT_FALSE(contacts.walls.contains(Heading::kSouth));
  EXPECT_TRUE(contacts.near_walls.contains(Heading::kSouth));
  EXPECT_FALSE(contacts.near_walls.contains(Heading::kEast));
}

TEST(SectorBodies, TwoThatStartInsideOneAnotherCanPart) {
  Hallway hall{{{.length = 512}}};
  hall.put(kPlayerKind, 64);
  const EntityId id = hall.put(kPlayerKind, 64);
  EXPECT_EQ(hall.go(id, 64).outcome, Outcome::kDone);
  EXPECT_EQ(hall.go(id, -64).outcome, Outcome::kBlocked);
}

TEST(SectorBodies, PushesACrateAndTakesOnlyTheCoinWithinReach) {
  Game game = game_on(row_of({{.length = 512}}));
  game.entity_kinds[kCrate].ready_made.pushable.emplace();
  game.entity_kinds[kCoin].ready_made.pickup = Pickup{.counter = "coins"};
  Hallway hall{game};
  const EntityId id = hall.put(kPlayerKind, 64);
  const EntityId crate = hall.put(kCrate, 100);
  const EntityId low = hall.put(kCoin, 150, kMiddle, 55);
  const EntityId high = hall.put(kCoin, 150, kMiddle, 56);
  for (int tick = 0; tick < 40; ++tick) hall.world.slide(id, {Fixed::from_decimal(3.25), {}});
  EXPECT_EQ(hall.x(id), 194);
  EXPECT_THAT(hall.x(crate), testing::AllOf(testing::Ge(226), testing::Le(229)));
  EXPECT_FALSE(hall.world.find(low));
  EXPECT_TRUE(hall.world.find(high));
}

TEST(SectorBodies, AJumpLandsOnTheFloorAndOnlyWhereItFits) {
  Hallway hall{{{}, {.ceiling = 40}, {.floor = 64}}};
  const EntityId id = hall.put(kPlayerKind, 64);
  hall.put(kWalker, 320, 32);
  EXPECT_EQ(hall.world.jump(id, pixels(128, 0)).outcome, Outcome::kBlocked);
  EXPECT_EQ(hall.world.jump(id, pixels(0, 120)).outcome, Outcome::kBlocked);
  EXPECT_EQ(hall.world.jump(id, pixels(1000, 0)).outcome, Outcome::kBlocked);
  EXPECT_EQ(hall.world.jump(id, pixels(256, 96)).outcome, Outcome::kBlocked);
  EXPECT_EQ(hall.world.jump(id, pixels(1 << 30, 0)).outcome, Outcome::kRefused);
  EXPECT_EQ(hall.world.jump(id, pixels(256, 0)), (MoveResult{Outcome::kDone, 256}));
  EXPECT_EQ(hall.z(id), px(64));
}

TEST(SectorBodies, APlayerRunsAndCoastsAsFarAtAnyTickRate) {
  for (const int rate : {20, 35, 60}) {
    Hallway hall{game_on(row_of({{.length = 4000}}), rate)};
    const EntityId id = hall.put(kPlayerKind, 64);
    const std::array players{PlayerIntent{id, {.stick = {kFullTilt, 0}}}};
    for (int tick = 0; tick < 2 * rate; ++tick) play_tick(hall.world, players);
    const std::int64_t before = hall.x(id);
    for (int tick = 0; tick < rate; ++tick) play_tick(hall.world, players);
    EXPECT_NEAR(static_cast<double>(hall.x(id) - before), 35 * 50.0 / 3, 6) << rate;
    for (int tick = 0; tick < 3 * rate; ++tick) play_tick(hall.world, {});
    EXPECT_NEAR(static_cast<double>(hall.x(id) - 64), 3 * 35 * 50.0 / 3, 20) << rate;
    EXPECT_EQ(condition_of(hall.world, id)->velocity, Velocity{});
  }
}

TEST(SectorBodies, AGameSaysWhatASectorLevelCannotHold) {
  const Game good = game_on(row_of({{}}));
  Game game = good;
  game.entity_kinds[kCrate].spec.size = {32, 16};
  EXPECT_THAT(find_fault(game).value_or(""), testing::HasSubstr("square"));
  game = good;
  game.entity_kinds[kCrate].ready_made.platform.emplace();
  EXPECT_THAT(find_fault(game).value_or(""), testing::HasSubstr("no platforms"));
  game = good;
  game.kind = WorldKind::kTopDown;
  EXPECT_THAT(find_fault(game).value_or(""), testing::HasSubstr("sector levels"));
}

}  // namespace
}  // namespace sidestep::sim::hallways
