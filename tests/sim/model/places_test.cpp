#include <gtest/gtest.h>

#include "sim/queries/queries.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kBody{.size = {16, 16}};

/// Area 1 is an L: cells (1, 0), (2, 0) and (2, 1).
TileMap zoned_map() {
  TileMap map = open_map();
  for (const Cell cell : {Cell{1, 0}, Cell{2, 0}, Cell{2, 1}}) zone(map, cell, 1);
  return map;
}

TEST(Areas, AreEnteredWithTheFirstTileAndExitedWithTheLast) {
  Stage stage{zoned_map()};
  const EntityId id = stage.spawn(kBody, {8, 8});
  stage.listen();
  stage.world.slide(id, pixels(9, 0));
  EXPECT_EQ(stage.heard(), (Lines{"entered 1,0", "entered area 1"}));
  EXPECT_EQ(areas_of(stage.world, stage[id]), (std::vector<Area>{{0}, {1}}));
  stage.world.slide(id, pixels(55, 0));
  stage.world.slide(id, pixels(0, 32));
  EXPECT_EQ(stage.heard("area"), Lines{"exited area 0"});
  EXPECT_EQ(contents(stage.world, Area{1}), std::vector{id});
  stage.world.slide(id, pixels(-32, 0));
  EXPECT_EQ(stage.heard("area"), (Lines{"entered area 0", "exited area 1"})) << "the L's inside";
}

TEST(Areas, CanRefuseEntryAndAreBumpedAfterEntities) {
  Stage stage{zoned_map()};
  const EntityId id = stage.spawn(kBody, {8, 8});
  stage.spawn(kBody, {32, 8});
  stage.listen();
  stage.on_question = [](bool, const Question& question) {
    return question.thing != Thing{Area{1}};
  };
  EXPECT_EQ(stage.world.slide(id, pixels(20, 0)), (MoveResult{Outcome::kBlocked, 8}));
  EXPECT_EQ(stage.heard(), (Lines{"bumped e1", "bumped area 1"}));
  EXPECT_EQ(stage.world.jump_to(id, position_of({72, 40})).outcome, Outcome::kBlocked);
}

TEST(Areas, CanRefuseToBeLeft) {
  Stage stage{zoned_map()};
  const EntityId id = stage.spawn(kBody, {40, 8});
  stage.listen();
  stage.on_question = [](bool entering, const Question& question) {
    return entering || question.thing != Thing{Area{1}};
  };
  stage.world.slide(id, pixels(200, 0));
  EXPECT_EQ(stage.at(id), (Point{95, 8}));
  EXPECT_EQ(stage.heard("bumped"), Lines{});
}

TEST(Levels, DoNotMeetAndChangingIsAJump) {
  Stage stage{game_with({open_map({{1, 0}}), open_map({{2, 0}})})};
  const EntityId id = stage.spawn(kBody, {8, 8});
  const EntityId above = stage.world.spawn(kBody, position_of({8, 8}, 1));
  stage.listen();
  EXPECT_EQ(stage.world.move_to(id, position_of({8, 8}, 1)).outcome, Outcome::kBlocked);
  EXPECT_EQ(stage.heard(), Lines{"bumped e1"});
  EXPECT_EQ(stage.world.slide(above, pixels(100, 0)).moved, 40);
  stage.heard();
  EXPECT_EQ(stage.world.move_to(id, position_of({8, 8}, 1)).outcome, Outcome::kDone);
  EXPECT_EQ(stage.heard(), (Lines{"exited 0,0", "entered 0,0 on 1"})) << "the area spans both";
  EXPECT_EQ(stage[id].jumps, 1U);
  stage.world.jump(id, pixels(0, 64));
  EXPECT_EQ(stage[id].position, position_of({8, 72}, 1));
  EXPECT_EQ(stage.world.jump_to(id, position_of({8, 8}, 2)).outcome, Outcome::kRefused);
  EXPECT_FALSE(stage.world.spawn(kBody, position_of({8, 8}, 2)));
}

TEST(Levels, EachHasItsOwnTileChanges) {
  Stage stage{game_with({open_map(), open_map()})};
  stage.spawn(kBody, {8, 8});
  stage.listen();
  EXPECT_TRUE(stage.world.set_tile({0, 0}, kWall, 1));
  EXPECT_TRUE(stage.world.set_tile({5, 5}, kWall, 0));
  EXPECT_FALSE(stage.world.set_tile({0, 0}, kWall, 2));
  EXPECT_EQ(stage.heard(), Lines{});
  EXPECT_EQ(stage.world.tile_at({0, 0}), 0U);
  const std::vector<Tile> changed{{{5, 5}, kWall, 0}, {{0, 0}, kWall, 1}};
  EXPECT_EQ(stage.world.tile_overlay(), changed);
  EXPECT_EQ(stage.world.take_changed_tiles(), changed);
}

TEST(Levels, StairsAboveOneAnotherDoNotBounce) {
  const auto floor = [](LevelId other) {
    return drawn_map({".s."}, {{'s', {.behaviour = Teleport{{48, 16}, other}}}});
  };
  Stage stage{game_with({floor(1), floor(0)})};
  const EntityId id = stage.spawn(kBody, {8, 8});
  stage.world.slide(id, pixels(10, 0));
  EXPECT_EQ(stage[id].position, position_of({40, 8}, 1));
  stage.world.slide(id, pixels(30, 0));
  stage.world.slide(id, pixels(-10, 0));
  EXPECT_EQ(stage[id].position, position_of({40, 8}, 0));
}

TEST(MovingTo, SlidesWhenNearAndEndsExactlyThere) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn(kBody, {8, 8});
  stage.world.slide(id, {Fixed::from_decimal(-0.5), {}});
  stage.world.move_to(id, position_of({40, 8}));
  EXPECT_EQ(stage.at(id), (Point{40, 8}));
  EXPECT_EQ(stage[id].jumps, 0U);
  stage.world.move_to(id, position_of({73, 8}));
  EXPECT_EQ(stage[id].jumps, 1U);
}

TEST(Containers, TakeAnEntityOffTheMapAndCarryIt) {
  Stage stage{open_map()};
  const EntityId cart = stage.spawn(kBody, {72, 8});
  const EntityId id = stage.spawn(kBody, {8, 8});
  stage.listen();
  EXPECT_EQ(stage.world.move_into(id, cart).outcome, Outcome::kDone);
  EXPECT_EQ(stage.heard(), (Lines{"exited 0,0", "exited area 0", "entered inside e0"}));
  EXPECT_EQ(stage.world.contents(cart).size(), 1U);
  EXPECT_EQ(stage.world.entities_in({0, 0, 999, 999}), std::vector{cart});
  EXPECT_EQ(stage.world.slide(id, pixels(1, 0)), (MoveResult{Outcome::kBlocked, 0}));

  stage.world.slide(cart, pixels(0, 32));
  EXPECT_EQ(stage.at(id), (Point{72, 40}));
  EXPECT_EQ(stage.world.move(id, pixels(4, 0)).outcome, Outcome::kBlocked) << "the cart is solid";
  stage.heard();
  EXPECT_EQ(stage.world.move(id, pixels(32, 0)).outcome, Outcome::kDone);
  EXPECT_EQ(stage.heard(), (Lines{"exited inside e0", "entered 3,1", "entered area 0"}));
  EXPECT_TRUE(stage.world.contents(cart).empty());
}

TEST(Containers, AreAskedBothWays) {
  Stage stage{open_map()};
  const EntityId cage = stage.spawn(kBody, {72, 8});
  const EntityId id = stage.spawn(kBody, {8, 8});
  stage.listen();
  bool locked = true;
  stage.on_question = [&](bool, const Question& question) {
    return !locked || question.thing != Thing{Container{cage}};
  };
  EXPECT_EQ(stage.world.move_into(id, cage).outcome, Outcome::kBlocked);
  EXPECT_EQ(stage.heard(), Lines{"bumped inside e0"});
  locked = false;
  stage.world.move_into(id, cage);
  locked = true;
  EXPECT_EQ(stage.world.jump_to(id, position_of({8, 8})).outcome, Outcome::kBlocked);
  EXPECT_EQ(stage[id].container, cage);
}

TEST(Containers, RefuseCyclesAndEndlessNesting) {
  Stage stage{open_map()};
  std::vector<EntityId> dolls{stage.spawn(kBody, {})};
  for (int depth = 1; depth <= kMaxContainerDepth; ++depth) {
    dolls.push_back(stage.spawn(kBody, {}));
    ASSERT_EQ(stage.world.move_into(dolls[depth], dolls[depth - 1]).outcome, Outcome::kDone);
  }
  const EntityId spare = stage.spawn(kBody, {});
  EXPECT_EQ(stage.world.move_into(spare, dolls.back()).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.move_into(dolls[0], spare).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.move_into(spare, spare).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.move_into(dolls[30], dolls[31]).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.move_into(spare, {}).outcome, Outcome::kRefused);
}

TEST(Containers, LeaveTheirContentsBehind) {
  Stage stage{open_map()};
  const EntityId cart = stage.spawn(kBody, {72, 8});
  const EntityId bag = stage.spawn(kBody, {8, 8});
  const EntityId apple = stage.spawn(kBody, {8, 40});
  stage.world.move_into(apple, bag);
  stage.world.move_into(bag, cart);
  stage.listen();
  stage.world.despawn(bag);
  EXPECT_EQ(stage.heard(), (Lines{"exited inside e1", "entered inside e0", "exited inside e0"}));
  stage.world.despawn(cart);
  EXPECT_EQ(stage.heard("entered"), (Lines{"entered 2,0", "entered area 0"}));
  EXPECT_EQ(stage.world.entities_in({72, 8, 73, 9}), std::vector{apple});
}

TEST(Containers, StayReadableUntilAllHaveExited) {
  Stage stage{open_map()};
  const EntityId cart = stage.spawn(kBody, {});
  const EntityId bag = stage.spawn(kBody, {});
  stage.world.move_into(stage.spawn(kBody, {}), bag);
  stage.world.move_into(bag, cart);
  stage.listen();
  stage.on_notice = [&](Notice, const Contact&) { stage.world.despawn(cart); };
  stage.world.despawn(bag);
  EXPECT_EQ(stage.heard("inside"), (Lines{"exited inside e1", "exited inside e0"}));
}

TEST(KnownBugs, ATeleportAndANewParentOrLevelExitATriggerOnce) {
  for (const bool by_level : {false, true}) {
    Stage stage{game_with({open_map(), open_map()})};
    stage.spawn({.size = {64, 64}, .solid = false}, {64, 64});
    stage.spawn({.solid = false}, {192, 64});
    const EntityId parent = stage.spawn(kBody, {80, 300});
    const EntityId id = stage.spawn(kBody, {80, 80});
    stage.listen();
    stage.world.jump_to(id, position_of({320, 80}));
    const MoveResult result = by_level ? stage.world.jump_to(id, position_of({80, 80}, 1))
                                       : stage.world.move_into(id, parent);
    EXPECT_EQ(result.outcome, Outcome::kDone);
    EXPECT_EQ(stage.heard("crossed"), Lines{"uncrossed e0"});
  }
}

}  // namespace
}  // namespace sidestep::sim
