#include <gtest/gtest.h>

#include "tests/sim/ground/yard.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kFaller{
    .size = {24, 28}, .kind = 1, .speed = Fixed::from_pixels(4), .step_height = 8, .falls = true};

/// A walker that gravity pulls, in side view. It starts on the third row's floor.
struct FloorWalk {
  explicit FloorWalk(const Lines& rows)
      : stage{game_of_kind(WorldKind::kSideView, side_map(rows))} {}

  /// Whether a walk to be centred there ends.
  bool ends_at(Point centre, Course::Aim aim = Course::Aim::kTo) {
    stage.world.walk(id, {.aim = aim, .target = position_of({centre.x - 12, centre.y - 14})});
    run(200);
    return stage.world.walk_of(id) == nullptr;
  }

  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      run_solids(stage);
      ticks_in_air += stage.world.sense(id).floor ? 0 : 1;
    }
  }

  Stage stage;
  EntityId id = stage.spawn(kFaller, {4, 68});
  int ticks_in_air = 0;
};

const Lines kLevelFloor{"..........", "..........", "..........", "##########"};

TEST(FloorWalks, EndUnderAPlaceInTheAirAndOnOneInTheFloor) {
  for (const Course::Aim aim : {Course::Aim::kTo, Course::Aim::kTowards}) {
    for (const int y : {16, 48, 64, 96, 112}) {
      FloorWalk walk{kLevelFloor};
      EXPECT_TRUE(walk.ends_at({250, y}, aim)) << y;
      EXPECT_EQ(walk.stage.at(walk.id), (Point{238, 68})) << y;
      EXPECT_EQ(walk.ticks_in_air, 0) << y;
    }
  }
}

TEST(FloorWalks, GoUpStairsAndSlopes) {
  FloorWalk stair{kLevelFloor};
  stair.stage.spawn({.size = {170, 6}, .anchored = true}, {150, 90});
  EXPECT_TRUE(stair.ends_at({250, 80}));
  EXPECT_EQ(stair.stage.at(stair.id), (Point{238, 62}));

  for (const Point place : {Point{250, 20}, Point{140, 50}}) {
    FloorWalk hill{{"..........", "..../#####", ".../######", "##########"}};
    EXPECT_TRUE(hill.ends_at(place));
    EXPECT_EQ(hill.stage.at(hill.id).x, place.x - 12);
    EXPECT_EQ(hill.ticks_in_air, 0);
  }
}

TEST(FloorWalks, SingleStepsGoUpASlopeToo) {
  FloorWalk hill{{"..........", "..../#####", ".../######", "##########"}};
  for (int tick = 0; tick < 100; ++tick) {
    hill.stage.world.step(hill.id, Course::to(position_of({238, 4})));
    hill.run(1);
  }
  EXPECT_EQ(hill.stage.at(hill.id), (Point{238, 4}));
}

TEST(FloorWalks, FindTheWayDownToALowerFloor) {
  FloorWalk walk{{"......", "......", "......", "####.#", "......", "######"}};
  EXPECT_TRUE(walk.ends_at({40, 144}));
  EXPECT_EQ(walk.stage.at(walk.id), (Point{28, 132}));
}

TEST(FloorWalks, DoNotEndUnderAPlaceOnAnotherFloor) {
  for (const char* ledge : {"....###...", "....===..."}) {
    FloorWalk walk{{"..........", ledge, "..........", "##########"}};
    EXPECT_FALSE(walk.ends_at({176, 16})) << ledge;
    EXPECT_EQ(walk.ticks_in_air, 0) << ledge;
  }
}

TEST(FloorWalks, FollowATallLeaderWithoutHopping) {
  FloorWalk walk{kLevelFloor};
  walk.stage.world.walk(walk.id, Course::to(walk.stage.spawn({.size = {24, 64}}, {280, 32}), 1));
  walk.run(100);
  EXPECT_GE(walk.stage.at(walk.id).x, 224);
  EXPECT_EQ(walk.ticks_in_air, 0);
}

}  // namespace
}  // namespace sidestep::sim
