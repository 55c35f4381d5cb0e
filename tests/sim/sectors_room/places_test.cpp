#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/core/bodies.hpp"
#include "sim/queries/queries.hpp"
#include "tests/sim/sectors_room/hallway.hpp"

namespace sidestep::sim::hallways {
namespace {

TEST(SectorPlaces, PlayersTakeTheStartsAndThenSpreadWhereTheyCouldWalk) {
  SectorMap map = row_of({{.length = 256, .floor = 8}, {.length = 8, .ceiling = 0}, {}});
  map.things = {{{200, 64}, 0, 2}, {{64, 64}, 0, 1}};
  Hallway hall{game_on(map)};
  const EntitySpec spec = hall.world.game().spec_of(kPlayerKind);
  std::vector<EntityId> ids;
  for (int count = 0; count < 30; ++count) {
    const std::optional<Position> place = hall.world.find_place_for(spec);
    ASSERT_TRUE(place);
    EXPECT_THAT(hall.world.entities_in(box_for(spec, *place)), testing::IsEmpty());
    EXPECT_FALSE(hall.world.hits_wall(box_for(spec, *place)));
    EXPECT_EQ(place->elevation, px(8));
    ids.push_back(hall.world.spawn(spec, *place));
  }
  EXPECT_EQ(hall.at(ids[0]), sectors::units(64, 64));
  EXPECT_EQ(hall.at(ids[1]), sectors::units(200, 64));
  EXPECT_EQ(contents(hall.world, Sector{0}), ids);
}

TEST(SectorPlaces, AFullPenHasNoSpaceForPlayers) {
  SectorMap map = row_of({{.length = 64}, {.length = 8, .ceiling = 0}, {}});
  map.things = {{{32, 64}, 0, 1}};
  Hallway hall{game_on(map)};
  const EntitySpec spec = hall.world.game().spec_of(kPlayerKind);
  while (const std::optional<Position> place = hall.world.find_place_for(spec)) {
    ASSERT_LT(hall.x(hall.world.spawn(spec, *place)), 64);
  }
  EXPECT_EQ(hall.world.entities().size(), 7U);
  EXPECT_TRUE(hall.world.find_place_for(hall.world.game().spec_of(kCrate)));
}

TEST(SectorPlaces, AMapWithNoStartsHasRoomWhereverABodyFits) {
  Hallway hall{{{.ceiling = 20}, {}}};
  const EntitySpec spec = hall.world.game().spec_of(kPlayerKind);
  EXPECT_GE(map_centre(spec, hall.world.find_place_for(spec).value()).x, px(144));
  EXPECT_FALSE(hall.world.find_free_place({300, 300}));
}

TEST(SectorPlaces, AWalkerFindsItsWayRoundAFence) {
  for (const bool by_steps : {false, true}) {
    SectorMap map = row_of({{.length = 512}});
    map.lines.push_back({{256, 80}, {256, 256}, 0, 0, sectors::kStopsAll});
    Hallway hall{game_on(map)};
    const EntityId id = hall.put(kWalker, 150, 200);
    const Position goal = origin_at(hall.world.find(id)->spec, sectors::units(400, 210), {}, 0);
    if (!by_steps) hall.world.walk(id, Course::to(goal), 1, px(8));
    for (int tick = 0; tick < 90; ++tick) {
      if (by_steps) hall.world.step(id, Course::to(goal), px(8));
      hall.run(1);
    }
    EXPECT_EQ(pixel_of(hall.world.find(id)->position), pixel_of(goal)) << by_steps;
    EXPECT_GT(hall.world.work_ordered(), 0U);
  }
}

TEST(SectorPlaces, RaysStopAtWallsDoorsFloorsAndBodies) {
  Hallway hall{{{}, {.floor = 40}, {}, {.ceiling = 0}}};
  const auto first = [&](std::optional<Rise> rise, int to = INT32_MAX) {
    const auto hit = cast_ray(hall.world, {.from = {28, -128}, .to = {to, -128}, .rise = rise});
    return hit ? label_of(hit->thing) + " at " + std::to_string(hit->at.x) : "nothing";
  };
  EXPECT_EQ(first({}, 1000), "line 2 at 384");
  EXPECT_THAT(first({}), testing::StartsWith("line 2"));
  EXPECT_EQ(first({}, -100), "line 4 at 0");
  EXPECT_EQ(first({}, 300), "nothing");
  EXPECT_EQ(first(Rise{px(20), px(20)}, 300), "line 0 at 128");
  EXPECT_EQ(first(Rise{px(100), px(0)}, 228), "sector 1 at 148");
  EXPECT_EQ(first(Rise{px(100), px(156)}, 68), "sector 0 at 48");
  hall.put(kCrate, 100);
  EXPECT_EQ(first(Rise{px(50), px(50)}, 300), "e0 at 84");
  EXPECT_EQ(first(Rise{px(56), px(56)}, 300), "nothing");
}

TEST(SectorPlaces, SightGoesOverALowWallButNotAHighOne) {
  Hallway hall{{{}, {.length = 16, .floor = 40}, {}}};
  const Entity west = *hall.world.find(hall.put(kPlayerKind, 64));
  const Entity east = *hall.world.find(hall.put(kPlayerKind, 200));
  EXPECT_TRUE(in_sight(hall.world, west, east));
  hall.world.move_plane({1}, Plane::kFloor, px(42), {});
  hall.run(1);
  EXPECT_FALSE(in_sight(hall.world, west, east));
  EXPECT_FALSE(in_sight(hall.world, east, west));
}

TEST(SectorPlaces, BoundsListsBodiesAtItsHeightAndLinesAndSectors) {
  Hallway hall{{{.ceiling = 256}, {.ceiling = 256}}};
  const EntityId id = hall.put(kPlayerKind, 120);
  const EntityId near = hall.put(kCoin, 120);
  const EntityId above = hall.put(kCoin, 120, kMiddle, 100);
  const Entity& player = *hall.world.find(id);
  EXPECT_EQ(obounds(hall.world, player), (std::vector<Thing>{near, Line{0}, Sector{0}, Sector{1}}));
  EXPECT_EQ(bounds(hall.world, Box{10, -20, 20, -10}), std::vector<Thing>{Sector{0}});
  EXPECT_EQ(bounds_dist(player, *hall.world.find(above)), 44);
  EXPECT_FALSE(overlaps(player, *hall.world.find(above)));
  EXPECT_TRUE(locs(hall.world, player).empty());
  EXPECT_FALSE(hall.world.sector_at(position_of({-5, -5})));
}

TEST(SectorPlaces, AStartThatIsCloseToAWallKeepsPlayersInItsPen) {
  for (const int x : {2, 10, 44, 48}) {
    SectorMap map = row_of({{.length = 50}, {.length = 2, .ceiling = 0}, {.length = 512}});
    map.things = {{{static_cast<std::int16_t>(x), 70}, 0, 1}};
    Hallway hall{game_on(map)};
    const EntitySpec spec = hall.world.game().spec_of(kPlayerKind);
    while (const std::optional<Position> place = hall.world.find_place_for(spec)) {
      ASSERT_LT(hall.x(hall.world.spawn(spec, *place)), 50) << x;
    }
    EXPECT_GT(hall.world.entities().size(), 0U) << x;
  }
}

TEST(SectorPlaces, PlayersStartInAPitOnlyOnceTheLedgeIsFull) {
  SectorMap map = row_of({{.length = 64}, {.floor = -100}});
  map.things = {{{48, 128}, 0, 1}};
  Hallway hall{game_on(map)};
  const EntitySpec spec = hall.world.game().spec_of(kPlayerKind);
  for (int count = 0; count < 20; ++count) {
    const Position place = hall.world.find_place_for(spec).value();
    EXPECT_TRUE(count >= 6 || map_centre(spec, place).x <= px(48)) << count;
    hall.world.spawn(spec, place);
  }
}

TEST(SectorPlaces, ATravellerArrivesOnTheExitsSideOfAFenceOrADoorAndNotInAPit) {
  const std::vector<std::vector<Bay>> beyond{
      {{.tag = 1, .line_flags = sectors::kStopsAll}, {}},
      {{.tag = 1}, {.length = 2, .ceiling = 0}, {}},
      {{.tag = 1}, {.floor = -100}},
  };
  for (std::vector<Bay> bays : beyond) {
    bays.insert(bays.begin(), {{.special = 97, .line_tag = 1}, {}});
    SectorMap map = row_of(bays);
    map.things = {{{368, kMiddle}, 0, sectors::kTeleportExit}};
    Hallway hall{game_on(map)};
    // These leave the nearest room to the east.
    for (const int y : {kMiddle - 32, kMiddle, kMiddle + 32}) hall.put(kCrate, 368, y);
    hall.put(kCrate, 336);
    const EntityId id = hall.put(kPlayerKind, 120);
    hall.go(id, 12);
    EXPECT_LT(hall.x(id), 384) << bays.size();
    EXPECT_EQ(hall.z(id), Fixed{});
  }
}

TEST(SectorPlaces, AWalkEndsAgainstAWallThatIsCloseToThePlace) {
  Hallway hall{{{.length = 512}}};
  const EntityId id = hall.put(kWalker, 70);
  const Position goal = origin_at(hall.world.find(id)->spec, sectors::units(506, 124), {}, 0);
  hall.world.walk(id, Course::to(goal), 1, px(4));
  hall.run(200);
  EXPECT_EQ(hall.world.walk_of(id), nullptr);
  EXPECT_GE(hall.x(id), 490);
}

}  // namespace
}  // namespace sidestep::sim::hallways
