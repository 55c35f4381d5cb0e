#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <span>
#include <vector>

#include "sim/core/random.hpp"
#include "tests/sim/sectors/plan.hpp"

namespace sidestep::sim::sectors {
namespace {

TEST(SectorLayout, TheBlockmapMissesNoLine) {
  Random random{5};
  // Multiples of 16 often fall on the edges and corners of blocks.
  const auto coordinate = [&] { return static_cast<std::int16_t>(16 * random.between(-16, 16)); };
  Plan plan;
  for (int i = 0; i < 60; ++i)
    plan.line({{coordinate(), coordinate()}, {coordinate(), coordinate()}, 0, 0});
  for (int i = 0; i < 2000; ++i) {
    const Body body{.at = units(coordinate(), coordinate()) + Vec{{random.between(-1, 1)}, {}},
                    .radius = i % 2 == 0 ? Fixed{1} : decimal(random.between(1, 40))};
    std::vector<LineId> crossing;
    for (LineId id = 4; id < plan.map.lines.size(); ++id) {
      if (crosses_box(plan.map.lines[id], body.at, body.radius)) crossing.push_back(id);
    }
    ASSERT_EQ(plan.go(body, body.at).place.lines, crossing) << i;
  }
}

TEST(SectorLayout, ARayFindsTheSectorThroughCornersAndAlongLines) {
  Plan plan{{{-256, 0}, {0, 256}, {256, 0}, {0, -256}}};
  plan.island({-64, -64}, {0, 0}, {});
  plan.line({{32, -64}, {32, 64}, 1, 1});
  const Layout& layout = plan.space().layout;
  EXPECT_EQ(layout.sector_at(units(100, 0)), 0U);
  EXPECT_EQ(layout.sector_at(units(100, -64)), 0U);
  EXPECT_EQ(layout.sector_at(units(-32, -32)), 1U);
  EXPECT_EQ(layout.sector_at(units(0, 0)), 1U);
  EXPECT_EQ(layout.sector_at(units(-64, -32)), 0U);
  for (const Vec outside :
       {units(300, 0), units(-300, 0), units(100, 256), units(100, -256), units(200, 200)}) {
    EXPECT_EQ(layout.sector_at(outside), kNoSector);
  }
}

TEST(SectorLayout, NodesDecideWhereThereAreAny) {
  Plan plan;
  plan.map.sectors.resize(3);
  plan.map.nodes = {{{0, 300}, {1, 0}, MapNode::kLeaf + 1, MapNode::kLeaf + 2},
                    {{10, 0}, {0, 1}, 0, MapNode::kLeaf}};
  const Layout& layout = plan.space().layout;
  EXPECT_EQ(layout.sector_at(units(10, 0)), 0U);
  EXPECT_EQ(layout.sector_at(units(11, 0)), 1U);
  EXPECT_EQ(layout.sector_at(units(200, 900)), 2U);
}

TEST(SectorLayout, KnowsNeighboursTagsAndExtents) {
  Plan plan;
  plan.island({0, 0}, {8, 8}, {.tag = 7});
  plan.island({20, 0}, {28, 8}, {.tag = 7});
  const Layout& layout = plan.space().layout;
  const auto listed = [](std::span<const SectorId> ids) {
    return std::vector(ids.begin(), ids.end());
  };
  EXPECT_THAT(listed(layout.neighbours(0)), testing::ElementsAre(1, 2));
  EXPECT_THAT(listed(layout.neighbours(2)), testing::ElementsAre(0));
  EXPECT_THAT(listed(layout.tagged(7)), testing::ElementsAre(1, 2));
  EXPECT_TRUE(layout.tagged(3).empty());
  EXPECT_EQ(layout.extent_of(2).low, units(20, 0));
  EXPECT_EQ(layout.extent_of(2).high, units(28, 8));
}

TEST(SectorLayout, ATraceMeetsEachLineOnceAndTheNearestFirst) {
  Plan plan;
  const LineId west = plan.island({-128, -200}, {0, 200}, {});
  std::vector<Hit> hits;
  trace(plan.space().layout, units(128, -128), units(-128, 128), hits);
  ASSERT_EQ(hits.size(), 2U);
  EXPECT_EQ(hits[0].line, west + 2);
  EXPECT_EQ(hits[0].fraction, decimal(0.5));
  EXPECT_EQ(hits[0].at, units(0, 0));
  EXPECT_TRUE(hits[0].from_front);
  EXPECT_EQ(hits[1].line, west);
  EXPECT_FALSE(hits[1].from_front);
  trace(plan.space().layout, units(0, -10), units(0, 10), hits);
  EXPECT_TRUE(hits.empty());
}

TEST(SectorLayout, OfDuplicateStartsTheLastCounts) {
  const SectorMap map{.things = {{{1, 0}, 0, kDeathmatchStart},
                                 {{2, 0}, 0, 1},
                                 {{3, 0}, 0, 2},
                                 {{4, 0}, 0, 1},
                                 {{5, 0}, 0, 9}}};
  EXPECT_THAT(starts_of(map), testing::ElementsAre(map.things[3], map.things[2], map.things[0]));
}

TEST(SectorLayout, AMapThatCouldDoHarmHasAFault) {
  const auto fault = [](const auto& change) {
    SectorMap map = Plan{}.map;
    change(map);
    return find_fault(map).value_or("none");
  };
  using testing::HasSubstr;
  EXPECT_EQ(fault([](SectorMap&) {}), "none");
  EXPECT_THAT(fault([](SectorMap& map) { map.lines.clear(); }), HasSubstr("at least one line"));
  EXPECT_THAT(fault([](SectorMap& map) { map.lines[2].back = 1; }), HasSubstr("line 2 faces"));
  EXPECT_THAT(fault([](SectorMap& map) { map.lines[1].front = kNoSector; }),
              HasSubstr("line 1 faces"));
  EXPECT_THAT(fault([](SectorMap& map) { map.nodes = {{.left = 0}}; }), HasSubstr("come before"));
  EXPECT_THAT(fault([](SectorMap& map) { map.nodes = {{.left = MapNode::kLeaf + 1}}; }),
              HasSubstr("leads to"));
  EXPECT_THAT(fault([](SectorMap& map) {
                map.nodes.resize(kDeepestNode + 1);
                for (std::uint32_t i = 1; i < map.nodes.size(); ++i) map.nodes[i].left = i - 1;
              }),
              HasSubstr("more than 256 deep"));
  EXPECT_THAT(fault([](SectorMap& map) { map.lines.resize(3000, {{1, 1}, {2, 2}}); }),
              HasSubstr("limit of 2048 lines in one block"));
  EXPECT_THAT(fault([](SectorMap& map) { map.lines.resize(99, {{INT16_MIN, 1}, {INT16_MAX, 1}}); }),
              HasSubstr("in one row"));
}

}  // namespace
}  // namespace sidestep::sim::sectors
