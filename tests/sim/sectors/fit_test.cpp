#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/sim/sectors/plan.hpp"

namespace sidestep::sim::sectors {
namespace {

constexpr Vec kHairEast{{1}, {}};

TEST(SectorFit, TouchingIsNotCrossingFromEitherSide) {
  const Fixed radius = decimal(16);
  const MapLine upright{{0, 0}, {0, 64}};
  EXPECT_FALSE(crosses_box(upright, units(-16, 32), radius));
  EXPECT_TRUE(crosses_box(upright, units(-16, 32) + kHairEast, radius));
  EXPECT_FALSE(crosses_box(upright, units(0, 80), radius));
  const MapLine slanted{{0, 0}, {64, 64}};
  EXPECT_FALSE(crosses_box(slanted, units(48, 16), radius));
  EXPECT_TRUE(crosses_box(slanted, units(48, 16) - kHairEast, radius));
  EXPECT_FALSE(crosses_box(slanted, units(16, 48), radius));
  EXPECT_TRUE(crosses_box(slanted, units(16, 48) + kHairEast, radius));
  EXPECT_FALSE(crosses_box(MapLine{{5, 5}, {5, 5}}, units(5, 5), radius));
}

TEST(SectorFit, APointOnALineIsWestSouthOrBehind) {
  EXPECT_FALSE(is_in_front({{0, -8}, {0, 8}}, {}));
  EXPECT_TRUE(is_in_front({{0, 8}, {0, -8}}, {}));
  EXPECT_TRUE(is_in_front({{-8, 0}, {8, 0}}, {}));
  EXPECT_FALSE(is_in_front({{8, 0}, {-8, 0}}, {}));
  EXPECT_FALSE(is_in_front({{-8, -8}, {8, 8}}, {}));
  EXPECT_FALSE(is_in_front({{8, 8}, {-8, -8}}, {}));
}

TEST(SectorFit, OpeningsFollowThePlanesAsTheyAreNow) {
  Plan plan;
  const LineId edge = plan.island({0, -64}, {64, 64}, {.floor = 16, .ceiling = 200});
  EXPECT_FALSE(opening(plan.space(), 0));
  EXPECT_EQ(opening(plan.space(), edge)->range, decimal(112));
  plan.planes[1] = {decimal(130.5), decimal(200)};
  const Opening gap = *opening(plan.space(), edge);
  EXPECT_EQ(gap.top, decimal(128));
  EXPECT_EQ(gap.bottom, decimal(130.5));
  EXPECT_EQ(gap.low, decimal(0));
  EXPECT_EQ(gap.range, decimal(-2.5));
}

TEST(SectorFit, EachReasonInItsOrderAndEqualityPasses) {
  const struct {
    MapSector island;
    double z;
    bool may_drop;
    const char* outcome;
  } cases[] = {
      {{.floor = 24, .ceiling = 80}, 0, false, "done"},
      {{.floor = 25, .ceiling = 80}, 40, false, "tight"},
      {{.floor = 25, .ceiling = 81}, 26, false, "ceiling"},
      {{.floor = 25, .ceiling = 81}, 0, false, "step"},
      {{.floor = 25, .ceiling = 81}, 25, false, "dropoff"},
      {{.floor = 25, .ceiling = 81}, 1, true, "done"},
      {{.floor = -25, .ceiling = 81}, 0, false, "dropoff"},
  };
  for (const auto& [island, z, may_drop, outcome] : cases) {
    Plan plan;
    const LineId edge = plan.island({0, -64}, {64, 64}, island);
    plan.options.may_drop = may_drop;
    const Body body{units(-20, 0), decimal(z)};
    EXPECT_EQ(plan.outcome(body, units(-10, 0)), outcome);
    EXPECT_EQ(plan.go(body, units(-10, 0)).blocked.value_or(Blocked{.line = edge}).line, edge);
  }
}

TEST(SectorFit, OptionsSetTheStepAndWhichLinesBlock) {
  Plan plan;
  const LineId edge =
      plan.island({0, -64}, {64, 64}, {.floor = 8, .ceiling = 128}, kStopsNonPlayers);
  const Body body{units(-20, 0)};
  EXPECT_EQ(plan.outcome(body, units(-10, 0)), "done");
  plan.options.step = decimal(7);
  EXPECT_EQ(plan.outcome(body, units(-10, 0)), "step");
  plan.options = {.line_flags = kStopsAll | kStopsNonPlayers};
  EXPECT_EQ(plan.outcome(body, units(-10, 0)), "line");
  plan.options.line_blocks = [&](LineId line) { return line != edge; };
  EXPECT_EQ(plan.outcome(body, units(-10, 0)), "done");
  EXPECT_EQ(plan.go(body, units(-10, 60)).blocked->line, edge + 3);
  plan.options.line_blocks = [](LineId) { return false; };
  EXPECT_EQ(plan.outcome(body, units(-250, 0)), "line");
  EXPECT_EQ(plan.outcome(body, units(-900, 0)), "line");
}

TEST(SectorFit, BodiesComeBeforeLinesAndTheMoverIsLeftOut) {
  Plan plan;
  const Body mover{.at = units(200, 0), .id = {0, 1}};
  const Body other{.at = units(236, 0), .z = decimal(500), .radius = decimal(20), .id = {1, 1}};
  plan.bodies.put(mover);
  plan.bodies.put(other);
  EXPECT_EQ(plan.outcome(mover, mover.at), "done");
  EXPECT_EQ(plan.outcome(mover, mover.at + kHairEast), "body");
  const Attempt both = plan.go(mover, units(250, 0));
  EXPECT_EQ(both.blocked->body, other.id);
  EXPECT_EQ(both.place.blocking_line, 2U);

  plan.options.body_blocks = [](const Body&) { return false; };
  const Attempt through = plan.go(mover, other.at);
  EXPECT_FALSE(through.blocked);
  EXPECT_THAT(through.place.bodies, testing::ElementsAre(testing::Field(&Body::id, other.id)));

  plan.options = {};
  plan.bodies.erase({1, 2});
  EXPECT_EQ(plan.outcome(mover, other.at), "body");
  plan.bodies.put({.at = units(-100, 0), .id = other.id});
  EXPECT_EQ(plan.outcome(mover, other.at), "done");
  EXPECT_EQ(plan.outcome(mover, units(-90, 31)), "body");
  plan.bodies.erase(other.id);
  EXPECT_EQ(plan.outcome(mover, units(-90, 31)), "done");
}

TEST(SectorFit, BodiesMayPassOverAndUnderEachOther) {
  Plan plan;
  plan.island({100, -64}, {164, 64}, {.floor = 16, .ceiling = 128});
  plan.options.infinitely_tall = false;
  const Body crate{.height = decimal(20), .id = {1, 1}};
  const Body lamp{.at = units(80, 0), .z = decimal(56), .id = {2, 1}};
  plan.bodies.put(crate);
  plan.bodies.put(lamp);

  EXPECT_EQ(plan.outcome({.z = decimal(19)}, {}), "body");
  const Place over = plan.go({.z = decimal(20)}, {}).place;
  EXPECT_EQ(over.floor, decimal(20));
  EXPECT_EQ(over.floor_body, crate.id);
  EXPECT_EQ(plan.go({}, lamp.at).place.ceiling, lamp.z);
  EXPECT_EQ(plan.outcome({}, lamp.at), "done");
  EXPECT_EQ(plan.outcome({.z = decimal(1)}, lamp.at), "body");
  // The step would lift its head into the lamp.
  EXPECT_EQ(plan.outcome({}, units(90, 0)), "tight");
  EXPECT_EQ(plan.go({}, units(90, 0)).blocked->body, lamp.id);
  plan.options.body_step = decimal(20);
  EXPECT_EQ(plan.outcome({}, {}), "done");
}

TEST(SectorFit, CrossedLinesComeInTravelOrder) {
  Plan plan;
  const LineId west = plan.island({0, -64}, {8, 64}, {.ceiling = 128});
  const LineId east = west + 2;
  const auto crossed = [&](int from, int to) {
    std::vector<std::pair<LineId, bool>> lines;
    for (const Crossing& crossing : plan.go({units(from, 0)}, units(to, 0)).crossed) {
      lines.emplace_back(crossing.line, crossing.from_front);
    }
    return lines;
  };
  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(crossed(-4, 12), ElementsAre(Pair(west, true), Pair(east, false)));
  EXPECT_THAT(crossed(12, -4), ElementsAre(Pair(east, true), Pair(west, false)));
  EXPECT_THAT(crossed(-4, 0), ElementsAre());
  EXPECT_THAT(crossed(0, 1), ElementsAre(Pair(west, true)));
  // The box has left the first line behind.
  EXPECT_THAT(crossed(-4, 16), ElementsAre(Pair(east, false)));
  plan.options.line_blocks = [&](LineId line) { return line == east; };
  EXPECT_THAT(crossed(-4, 12), ElementsAre());
}

}  // namespace
}  // namespace sidestep::sim::sectors
