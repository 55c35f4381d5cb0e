#include <gtest/gtest.h>

#include "sim/queries/queries.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

TEST(Bounds, TheBoxCollidesAndTheOriginDoesNot) {
  Stage stage{open_map({{2, 1}})};
  const EntityId id = stage.spawn({.size = {16, 8}, .bound_offset = {8, 40}}, {0, 0});
  EXPECT_EQ(stage.world.slide(id, pixels(100, 0)), (MoveResult{Outcome::kBlocked, 40}));
  EXPECT_EQ(stage.at(id), (Point{40, 0}));
  EXPECT_EQ(stage[id].box(), (Box{48, 40, 64, 48}));
  EXPECT_EQ(stage.world.jump_to(id, position_of({64, 0})).outcome, Outcome::kBlocked);
  EXPECT_EQ(stage.world.jump_to(id, position_of({64, 32})), (MoveResult{Outcome::kDone, 32}));
}

TEST(Bounds, LocIsUnderTheBoxsCornerAndLocsAreAllThatItCovers) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn({.size = {16, 16}, .bound_offset = {10, 0}}, {-12, 20});
  EXPECT_EQ(loc(stage.world, stage[id]).cell, (Cell{-1, 0}));
  EXPECT_EQ(step_offset(stage.world, stage[id]), (Point{20, 20}));
  EXPECT_EQ(locs(stage.world, stage[id]),
            (std::vector<Tile>{{{-1, 0}}, {{0, 0}}, {{-1, 1}}, {{0, 1}}}));
  EXPECT_EQ(contents(stage.world, Tile{{0, 1}}), std::vector{id}) << "it overhangs this one";
  EXPECT_TRUE(contents(stage.world, Tile{{1, 0}}).empty());
}

TEST(Bounds, TeleportersAndFreePlacesAllowForTheOffset) {
  Stage stage{drawn_map({"#####", "#.a#.", "#####"}, {{'a', {.behaviour = Teleport{{144, 48}}}}})};
  const EntitySpec spec{.size = {30, 30}, .bound_offset = {-50, 70}};
  EXPECT_FALSE(stage.world.hits_wall(box_for(spec, stage.world.find_place_for(spec).value())));
  const EntityId id = stage.spawn(spec, {83, -37});
  stage.world.slide(id, pixels(4, 0));
  EXPECT_EQ(stage[id].box(), (Box{129, 33, 159, 63}));
}

TEST(Facings, AMoveTurnsTheMoverEvenIfBlockedButASidestepDoesNot) {
  Stage stage{open_map({{1, 0}})};
  const EntityId id = stage.spawn({.size = {16, 16}, .lips = Lips::all(4)}, {16, 8});
  EXPECT_EQ(stage.world.slide(id, pixels(1, 0), Facing::kNorthWest).outcome, Outcome::kBlocked);
  EXPECT_EQ(stage[id].motion.facing, Facing::kNorthWest);
  stage.world.jump(id, pixels(0, 21));
  EXPECT_EQ(stage[id].motion.facing, Facing::kNorthWest) << "none was given";
  stage.world.step(id, Course::along(Facing::kEast), Fixed::from_pixels(4));
  EXPECT_EQ(stage.at(id), (Point{20, 32}));
  EXPECT_EQ(stage[id].motion.facing, Facing::kEast);
}

TEST(NoWayRound, LipsDoNotSlipPastAThingThatOptsOut) {
  for (const bool opts_out : {false, true}) {
    TileMap map = open_map();
    paint(map, {1, 0}, {.solid = true, .no_way_round = opts_out});
    Stage stage{map};
    stage.spawn({.no_way_round = opts_out}, {32, 128});
    stage.listen();
    for (const int top : {29, 157}) {
      const EntityId id = stage.spawn({.size = {16, 16}, .lips = Lips::all(4)}, {16, top});
      stage.world.slide(id, pixels(4, 0));
      EXPECT_EQ(stage.at(id), (opts_out ? Point{16, top} : Point{20, top + 3}));
      EXPECT_EQ(stage.heard("bumped").size(), opts_out ? 1U : 0U);
    }
  }
}

/// A U that opens north, with a hollow 40 pixels wide and 48 deep.
EntitySpec cup() {
  return {.size = {56, 56}, .boxes = {{0, 0, 8, 56}, {48, 0, 56, 56}, {8, 48, 48, 56}}};
}

TEST(SeveralBoxes, AStepMustSuitEachOfThem) {
  Stage stage{open_map({{1, 0}})};
  const EntityId id = stage.spawn(cup(), {20, 40});
  EXPECT_EQ(stage.world.slide(id, pixels(0, -100)).moved, 56) << "the wall is in the hollow";
  EXPECT_EQ(stage.world.slide(id, pixels(100, 0)).moved, 4);
  EXPECT_EQ(stage.world.slide(id, pixels(-100, 0)).moved, 8);
}

TEST(SeveralBoxes, OthersMeetOnlyTheBoxesAndLipsFindTheHollow) {
  Stage stage{open_map()};
  stage.spawn(cup(), {0, 0});
  const EntityId id = stage.spawn({.size = {16, 16}, .lips = Lips::all(4)}, {5, -20});
  stage.world.slide(id, pixels(0, 100));
  EXPECT_EQ(stage.at(id), (Point{8, 32}));
}

TEST(SeveralBoxes, NoticesArePerEntity) {
  Stage stage{open_map()};
  stage.spawn({.size = {100, 4}, .solid = false}, {-20, -10});
  const EntityId id = stage.spawn(cup(), {-12, 0});
  stage.listen();
  stage.world.slide(id, pixels(0, -8));
  EXPECT_EQ(stage.heard("crossed"), Lines{"crossed e0"});
  stage.world.slide(id, pixels(0, -8));
  EXPECT_EQ(locs(stage.world, stage[id]).size(), 7U) << "two of the nine are in the hollow";
  stage.world.slide(id, pixels(0, 16));
  EXPECT_EQ(stage.heard("crossed"), Lines{"uncrossed e0"});
}

TEST(SeveralBoxes, MustLieInTheEntitysBox) {
  Stage stage{open_map()};
  EXPECT_FALSE(stage.spawn({.boxes = {{0, 0, 33, 8}}}, {}));
  EXPECT_FALSE(stage.spawn({.boxes = {{4, 4, 4, 8}}}, {}));
  EXPECT_FALSE(stage.spawn({.boxes = {kMaxBoxesPerEntity + 1, Box{0, 0, 1, 1}}}, {}));
}

TEST(Layers, BulletsHitWallsButNotEachOtherOrWater) {
  constexpr LayerSet kBullets = 2;
  constexpr LayerSet kWater = 4;
  Stage stage{drawn_map({"...~..#"}, {{'~', {.solid = true, .layers = kWater}}})};
  const EntitySpec bullet{.size = {4, 4}, .layers = kBullets, .mask = kDefaultLayer};
  stage.spawn(bullet, {50, 8});
  const EntityId shot = stage.spawn(bullet, {20, 8});
  stage.listen();
  stage.world.slide(shot, pixels(500, 0));
  EXPECT_EQ(stage.at(shot), (Point{188, 8}));
  EXPECT_EQ(stage.heard("e0"), (Lines{"crossed e0", "uncrossed e0"}));

  const EntityId walker = stage.spawn({.size = {16, 16}, .mask = ~kBullets}, {0, 0});
  stage.world.slide(walker, pixels(500, 0));
  EXPECT_EQ(stage.at(walker), (Point{80, 0}));
}

TEST(Layers, OnlyTheMoversMaskCounts) {
  Stage stage{open_map()};
  const EntityId heedless = stage.spawn({.mask = 0}, {0, 0});
  const EntityId careful = stage.spawn({}, {64, 0});
  EXPECT_EQ(stage.world.slide(careful, pixels(-64, 0)).moved, 32);
  EXPECT_EQ(stage.world.slide(heedless, pixels(100, 0)).outcome, Outcome::kDone);
}

TEST(Resizing, SettlesTheEntityAndAsksNobody) {
  Stage stage{open_map({{1, 0}})};
  const EntityId id = stage.spawn({.size = {16, 16}}, {8, 8});
  stage.listen();
  EXPECT_TRUE(stage.world.set_spec(id, {.size = {40, 16}}));
  EXPECT_EQ(stage.heard(), Lines{"entered 1,0"});
  EXPECT_TRUE(stage.world.set_spec(id, {.size = {8, 8}, .bound_offset = {24, 24}}));
  EXPECT_EQ(stage.heard(), (Lines{"exited 0,0", "exited 1,0", "entered 1,1"}));

  EXPECT_FALSE(stage.world.set_spec(id, {.size = {0, 8}}));
  EXPECT_FALSE(stage.world.set_spec(id, {.kind = 1}));
  EXPECT_FALSE(stage.world.set_spec(id, {.tile_mover = true}));
  EXPECT_EQ(stage[id].box(), (Box{32, 32, 40, 40}));
}

TEST(Resizing, CancelsAMoveButANewSpeedOnlyAffectsLaterOnes) {
  Stage stage{open_map()};
  EntitySpec spec{.size = {16, 16}, .speed = Fixed::from_pixels(20)};
  const EntityId id = stage.spawn(spec, {8, 8});
  stage.listen();
  stage.on_notice = [&](Notice, const Contact&) { stage.world.set_spec(id, spec); };
  spec.speed = Fixed::from_pixels(30);
  EXPECT_EQ(stage.world.step(id, Course::along(Facing::kEast)), (MoveResult{Outcome::kDone, 20}));
  EXPECT_EQ(stage.world.step(id, Course::along(Facing::kEast)), (MoveResult{Outcome::kDone, 30}));
  spec.size = {16, 17};
  EXPECT_EQ(stage.world.step(id, Course::along(Facing::kEast)),
            (MoveResult{Outcome::kCancelled, 6}));
}

TEST(KnownBugs, ResizingATriggerOrMovingInsideItDoesNotFireIt) {
  Stage stage{open_map()};
  const EntityId trigger = stage.spawn({.size = {64, 64}, .solid = false}, {64, 64});
  const EntityId id = stage.spawn({.size = {16, 16}}, {80, 80});
  stage.listen();
  stage.world.set_spec(trigger, {.size = {96, 64}, .solid = false});
  for (int tick = 0; tick < 20; ++tick) stage.world.slide(id, pixels(1, 0));
  EXPECT_EQ(stage.heard("crossed"), Lines{});
  stage.world.set_spec(trigger, {.size = {32, 64}, .solid = false});
  EXPECT_EQ(stage.heard("crossed"), Lines{"uncrossed e1"});
}

}  // namespace
}  // namespace sidestep::sim
