#include <gtest/gtest.h>

#include <algorithm>

#include "sim/queries/queries.hpp"
#include "sim/world/world_state.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kHiker{.size = {24, 24}, .speed = Fixed::from_pixels(4)};

TEST(Speed, IsTheArgumentElseMoveSpeedElseStepSizeElseATile) {
  const auto distance = [](const EntitySpec& spec, Fixed speed) {
    Stage stage{open_map()};
    const EntityId id = stage.spawn(spec, {0, 0});
    for (int i = 0; i < 2; ++i) stage.world.step(id, Course::along(Facing::kEast), speed);
    EXPECT_EQ(stage[id].jumps, 0U) << "steps are always slides";
    return stage.at(id).x;
  };
  const EntitySpec both{.step_size = Fixed::from_pixels(6), .speed = Fixed::from_decimal(2.5)};
  EXPECT_EQ(distance(both, Fixed::from_pixels(100)), 200);
  EXPECT_EQ(distance(both, {}), 5);
  EXPECT_EQ(distance({.step_size = Fixed::from_pixels(6)}, {}), 12);
  EXPECT_EQ(distance({}, {}), 64);
}

TEST(Steps, ADiagonalIsNoFasterAndDoesNotWobble) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn(kHiker, {0, 0});
  stage.world.set_motion(id, {.remainder = {Fixed::from_decimal(0.7), Fixed::from_decimal(0.1)}});
  for (int i = 0; i < 100; ++i) {
    stage.world.step(id, Course::along(Facing::kSouthEast));
    ASSERT_EQ(stage.at(id).x, stage.at(id).y);
  }
  EXPECT_NEAR(stage.at(id).x, 283, 1);
}

TEST(Steps, TowardsNeverOvershootsAndEndsExactlyThere) {
  Random random{7};
  for (int trial = 0; trial < 200; ++trial) {
    Stage stage{open_map()};
    const EntityId id = stage.spawn(kHiker, {0, 0});
    const Point end{random.between(-99, 99), random.between(-99, 99)};
    const Fixed speed{random.between(1 << 15, 20 << 16)};
    for (int i = 0; i < 400 && stage.at(id) != end; ++i) {
      const MoveResult result = stage.world.step(id, Course::towards(position_of(end)), speed);
      ASSERT_LE(result.moved, speed.whole() + 1) << "trial " << trial;
      ASSERT_LE(std::abs(stage.at(id).x), std::abs(end.x)) << "trial " << trial;
      ASSERT_LE(std::abs(stage.at(id).y), std::abs(end.y)) << "trial " << trial;
    }
    ASSERT_EQ(stage.at(id), end) << "trial " << trial;
    EXPECT_EQ(stage.world.step(id, Course::towards(position_of(end))),
              (MoveResult{Outcome::kDone, 0}));
  }
}

TEST(Steps, TowardsSnapsToAnAxisSoThatLipsWork) {
  Stage stage{open_map({{1, 0}})};
  const EntityId id = stage.spawn({.size = {16, 16}, .lips = Lips::all(4)}, {16, 29});
  stage.world.step(id, Course::towards(position_of({300, 20})), Fixed::from_pixels(4));
  EXPECT_EQ(stage.at(id), (Point{20, 32}));
}

TEST(Steps, AwayStopsBeyondItsRangeAndTurnsAsideAtAWall) {
  Stage stage{open_map({{3, -1}, {3, 0}, {3, 1}})};
  const EntityId threat = stage.spawn(kHiker, {4, 4});
  const EntityId id = stage.spawn(kHiker, {40, 4});
  for (int i = 0; i < 200; ++i) stage.world.step(id, Course::away(threat));
  EXPECT_EQ(get_dist(stage.world, stage[id], stage[threat]), 6);
  EXPECT_EQ(stage.world.step(id, Course::away(threat)), (MoveResult{Outcome::kDone, 0}));
  EXPECT_GT(stage.world.step(id, Course::away(threat, 6)).moved, 0);
}

TEST(Steps, RandomOnesComeFromTheWorldsGenerator) {
  const auto facings = [](std::uint64_t seed) {
    Stage stage{open_map()};
    stage.world.random() = {seed};
    const EntityId id = stage.spawn(kHiker, {200, 200});
    std::vector<Facing> all;
    for (int i = 0; i < 100; ++i) {
      EXPECT_GT(stage.world.step(id, Course::random()).moved, 0);
      all.push_back(stage[id].motion.facing);
    }
    return all;
  };
  const std::vector<Facing> first = facings(1);
  EXPECT_EQ(first, facings(1));
  EXPECT_NE(first, facings(2));
  for (int way = 0; way < 8; ++way)
    EXPECT_GT(std::ranges::count(first, static_cast<Facing>(way)), 0);
}

TEST(Steps, SayWhyTheyWentNowhere) {
  Stage stage{game_with({open_map(), open_map()})};
  const EntityId id = stage.spawn(kHiker, {0, 0});
  const EntityId gone = stage.spawn(kHiker, {99, 0});
  stage.world.despawn(gone);
  EXPECT_EQ(stage.world.step(id, Course::to(gone)).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.step(gone, Course::random()).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.step(id, Course::to(position_of({}, 1))).outcome, Outcome::kBlocked);
  EXPECT_EQ(stage.world.step(id, Course::away(position_of({}, 1))).outcome, Outcome::kDone);
  EXPECT_FALSE(stage.world.walk(id, Course::towards(gone)));
  const Position far{Fixed{INT64_MAX}, Fixed{INT64_MIN}};
  EXPECT_EQ(stage.world.step(id, Course::towards(far), Fixed{INT64_MAX}).outcome,
            Outcome::kBlocked);
  EXPECT_EQ(stage.at(id), (Point{744, -256}));
}

TEST(Walks, RepeatEveryLagTicksUntilReplacedOrStopped) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn(kHiker, {0, 0});
  stage.world.walk(id, Course::along(Facing::kEast), 3);
  stage.run(7);
  EXPECT_EQ(stage.at(id), (Point{12, 0}));
  stage.world.walk(id, Course::towards(position_of({12, 10})));
  stage.run(7);
  EXPECT_EQ(stage.at(id), (Point{12, 10}));
  stage.world.walk(id, Course::away(position_of({0, 10}), 1));
  stage.run(30);
  EXPECT_EQ(stage.at(id), (Point{64, 10}));
  stage.world.walk(id, Course::random());
  stage.run(1);
  const Point last = stage.at(id);
  EXPECT_NE(last, (Point{64, 10}));
  stage.world.stop_walking(id);
  stage.run(7);
  EXPECT_EQ(stage.at(id), last);
}

TEST(Walks, KeepTryingWhenBlockedAndEndWithEitherParty) {
  Stage stage{open_map({{1, 0}})};
  const EntityId id = stage.spawn(kHiker, {4, 4});
  const EntityId target = stage.spawn(kHiker, {200, 4});
  stage.world.walk(id, Course::towards(target));
  stage.run(50);
  stage.world.set_tile({1, 0}, 0);
  stage.run(50);
  EXPECT_EQ(bounds_dist(stage[id], stage[target]), 0);
  stage.world.walk(target, Course::random());
  stage.world.despawn(target);
  stage.run(1);
  EXPECT_EQ(stage.world.walk_of(id), nullptr);
  EXPECT_TRUE(stage.world.save().walks.empty());
}

TEST(Walks, ANoticeMayReplaceTheWalkThatSetItOff) {
  Stage stage{open_map({{2, 0}})};
  const EntityId id = stage.spawn(kHiker, {4, 4});
  stage.listen();
  stage.on_notice = [&](Notice notice, const Contact&) {
    if (notice == Notice::kBumped) stage.world.walk(id, Course::along(Facing::kSouth));
  };
  stage.world.walk(id, Course::along(Facing::kEast));
  stage.run(12);
  EXPECT_EQ(stage.at(id), (Point{40, 12}));
}

}  // namespace
}  // namespace sidestep::sim
