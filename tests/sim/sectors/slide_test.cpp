#include <gtest/gtest.h>

#include <tuple>

#include "sim/core/random.hpp"
#include "tests/sim/sectors/plan.hpp"

namespace sidestep::sim::sectors {
namespace {

TEST(SectorSlide, AMoveThatFitsIsMadeWhole) {
  const Slide result = Plan{}.push({}, units(7, -9));
  EXPECT_EQ(result.at, units(7, -9));
  EXPECT_EQ(result.momentum, units(7, -9));
  EXPECT_FALSE(result.blocked);
}

TEST(SectorSlide, StopsShortOfAWallAndKeepsWhatIsLeftAlongIt) {
  const Slide result = Plan{}.push({units(236, 0)}, units(16, 8));
  EXPECT_EQ(result.at, decimals(239.5, 7.75));
  EXPECT_EQ(result.momentum, units(0, 6));
  EXPECT_EQ(result.blocked->line, 2U);
  EXPECT_EQ(result.wall, 2U);
}

TEST(SectorSlide, ACornerOnAWallMeetsItOnlyWhenHeadingIn) {
  EXPECT_EQ(Plan{}.push({units(240, 0)}, units(16, 8)).at, units(240, 8));
  // It is leaving the east wall, so the north one turns it.
  const Slide leaving = Plan{}.push({units(240, 236)}, units(-8, 16));
  EXPECT_EQ(leaving.wall, 1U);
  EXPECT_EQ(leaving.momentum, units(-6, 0));
}

TEST(SectorSlide, ABodyThatTouchesASlantedWallNeverSticksToIt) {
  for (int x = -15; x <= 15; ++x) {
    Plan plan{{{-700, -300}, {700, 300}, {700, -300}}};
    Body body{units(16, -16)};
    for (int tick = 0; tick < 20; ++tick) {
      const Slide result = plan.push(body, decimals(x + 0.3, 9));
      ASSERT_NE(result.at, body.at) << x << ' ' << tick;
      body.at = result.at;
    }
  }
}

TEST(SectorSlide, WhatTheBodyCannotPassIsAWall) {
  const auto is_wall = [](const MapSector& island, std::uint16_t flags,
                          const MoveOptions& options) {
    Plan plan;
    const LineId edge = plan.island({0, -64}, {64, 64}, island, flags);
    plan.options = options;
    return plan.push({units(-20, 0)}, units(16, 8)).wall == edge;
  };
  EXPECT_TRUE(is_wall({.floor = 25, .ceiling = 128}, 0, {}));
  EXPECT_TRUE(is_wall({.floor = -99, .ceiling = 55}, 0, {}));
  EXPECT_TRUE(is_wall({.ceiling = 128}, kStopsAll, {}));
  EXPECT_TRUE(is_wall({.floor = -25, .ceiling = 128}, 0, {.may_drop = false}));
  EXPECT_FALSE(is_wall({.floor = -25, .ceiling = 128}, 0, {}));
}

TEST(SectorSlide, TheStairStepTriesYBeforeX) {
  const auto round_a_body_at = [](Vec at, Vec by) {
    Plan plan;
    plan.bodies.put({.at = at, .id = {1, 1}});
    const Slide result = plan.push({}, by);
    EXPECT_EQ(result.momentum, by);
    EXPECT_EQ(result.blocked->reason, Reason::kBody);
    EXPECT_EQ(result.place.sector, 0U);
    return result.at;
  };
  EXPECT_EQ(round_a_body_at(units(36, 36), units(8, 8)), units(0, 8));
  EXPECT_EQ(round_a_body_at(units(0, 36), units(8, 8)), units(8, 0));
  EXPECT_EQ(round_a_body_at(units(36, 0), units(8, 0)), units(0, 0));
  EXPECT_EQ(round_a_body_at(units(0, 0), units(8, 8)), units(0, 0));
}

TEST(SectorSlide, FollowsTwoWallsButNotAThird) {
  // The north-east corner of a tiny body meets y = 0, and then a wall that falls at 45 degrees.
  const Body body{.at = units(-17, -1), .radius = decimal(1)};
  const Vec by = units(64, 8);
  const Slide two = Plan{{{-99, 0}, {0, 0}, {99, -99}, {-99, -99}}}.push(body, by);
  EXPECT_EQ(two.wall, 1U);
  EXPECT_EQ(two.momentum, units(24, -24));
  EXPECT_EQ(two.at, units(21, -25));

  // A third round would go up to x = 16, and leave no momentum to the east.
  const Slide three = Plan{{{-99, 0}, {0, 0}, {16, -16}, {16, -99}, {-99, -99}}}.push(body, by);
  EXPECT_EQ(three.momentum, units(24, -24));
  EXPECT_EQ(three.at, units(-3, -25));
}

TEST(SectorSlide, CrossedCoversTheWholePath) {
  Plan plan;
  const LineId first = plan.line({{237, -64}, {237, 64}, 0, 0});
  const LineId second = plan.line({{200, 5}, {256, 5}, 0, 0});
  const Slide result = plan.push({units(236, 0)}, units(16, 8));
  ASSERT_EQ(result.crossed.size(), 2U);
  EXPECT_EQ(result.crossed[0].line, first);
  EXPECT_EQ(result.crossed[0].stop, decimals(239.5, 1.75));
  EXPECT_EQ(result.crossed[1].line, second);
  EXPECT_EQ(result.crossed[1].stop, result.at);
}

TEST(SectorSlide, TheLargestCoordinatesDoNotOverflow) {
  Plan plan{{{INT16_MIN, INT16_MIN}, {INT16_MAX, INT16_MAX}, {INT16_MAX, INT16_MIN}}};
  for (const int at : {-32000, 0, 32000}) {
    const Slide result = plan.push({units(at + 20, at - 20)}, units(0, 16));
    EXPECT_EQ(result.at, decimals(at + 24, at - 8.5));
    EXPECT_EQ(result.momentum, units(4, 4));
  }
  const Slide across = plan.push({units(16, -32752)}, units(0, 65472));
  EXPECT_EQ(across.momentum, units(16368, 16368));

  // These are for the sanitizers, but a body that fitted must still fit.
  Random random{8};
  const auto far = [&] { return Fixed{kFarthest.raw * random.between(-8, 8) / 8}; };
  for (int i = 0; i < 100; ++i) {
    const Body body{.at = units(20000, -20000), .radius = decimal(random.between(0, 12000))};
    EXPECT_EQ(plan.outcome(body, plan.push(body, {far(), far()}).at), "done");
    plan.push({{far(), far()}, far(), kFarthest, kFarthest}, {far(), far()});
  }
}

TEST(SectorSlide, AWarmResultKeepsItsMemory) {
  Plan plan;
  plan.line({{237, -64}, {237, 64}, 0, 0});
  Slide result = plan.push({units(236, 0)}, units(16, 8));
  const auto lists = [&] {
    return std::tuple{result.crossed.data(), result.place.lines.data(),
                      result.scratch.place.lines.data(), result.scratch.crossed.data()};
  };
  const auto before = lists();
  slide(plan.space(), {units(236, 0)}, units(16, 8), {}, result);
  EXPECT_EQ(lists(), before);
  EXPECT_EQ(result.crossed.size(), 1U);
}

}  // namespace
}  // namespace sidestep::sim::sectors
