#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

#include "sim/characters/tick.hpp"
#include "tests/sim/sectors_room/hallway.hpp"

namespace sidestep::sim::hallways {
namespace {

using testing::ElementsAre;
using Stage = PlaneMove::Stage;

/// What some specials do to sector 3 of `yard`.
struct Family {
  std::array<int, 4> numbers;  ///< W1, WR, S1, SR.
  Plane plane;
  int from;
  int to;
  int speed;
  int pause = 0;
  const char* key = nullptr;
};

constexpr Family kFamilies[] = {
    {{4, 90, 29, 63}, Plane::kCeiling, 40, 196, 2, 150},
    {{2, 86, 103, 61}, Plane::kCeiling, 40, 196, 2},
    {{3, 75, 50, 42}, Plane::kCeiling, 160, 40, 2},
    {{16, 76}, Plane::kCeiling, 160, 40, 2, 1050},
    {{108, 105, 111, 114}, Plane::kCeiling, 40, 196, 8, 150},
    {{109, 106, 112, 115}, Plane::kCeiling, 40, 196, 8},
    {{0, 0, 133, 99}, Plane::kCeiling, 40, 196, 8, 0, "blue_key"},
    {{0, 0, 135, 134}, Plane::kCeiling, 40, 196, 8, 0, "red_key"},
    {{0, 0, 137, 136}, Plane::kCeiling, 40, 196, 8, 0, "yellow_key"},
    {{110, 107, 113, 116}, Plane::kCeiling, 160, 40, 8},
    {{10, 88, 21, 62}, Plane::kFloor, 40, -8, 4, 105},
    {{121, 120, 122, 123}, Plane::kFloor, 40, -8, 8, 105},
    {{38, 82, 23, 60}, Plane::kFloor, 40, -8, 1},
    {{19, 83, 102, 45}, Plane::kFloor, 40, 16, 1},
    {{36, 98, 71, 70}, Plane::kFloor, 40, 24, 4},
    {{119, 128, 18, 69}, Plane::kFloor, -40, -8, 1},
    {{130, 129, 131, 132}, Plane::kFloor, 0, 16, 4},
    {{5, 91, 101, 64}, Plane::kFloor, 40, 200, 1},
};

/// Line 0 has the special, and sector 3 its tag.
std::vector<Bay> yard(int special, int floor, int ceiling) {
  return {{.special = special, .line_tag = 7},
          {},
          {.floor = -8, .ceiling = 200},
          {.floor = floor, .ceiling = ceiling, .tag = 7},
          {.floor = 16, .ceiling = 240}};
}

void check_special(const Family& family, int number, bool walked, bool once) {
  SCOPED_TRACE("special " + std::to_string(number));
  const bool door = family.plane == Plane::kCeiling;
  Hallway hall{yard(number, door ? 40 : family.from, door ? family.from : 256)};
  const EntityId id = hall.put(kPlayerKind, 100);
  const auto set_off = [&](bool by_walking) {
    if (!by_walking) hall.world.use(id, kEast);
    if (by_walking) hall.go(id, 40);
    if (by_walking) hall.go(id, -40);
  };
  if (family.key) set_off(walked);
  if (family.key) hall.world.edit_properties(id)->set(family.key, true);
  set_off(!walked);
  ASSERT_FALSE(hall.bay(3).move);

  set_off(walked);
  const int ticks = (std::abs(family.to - family.from) + family.speed - 1) / family.speed;
  EXPECT_EQ(hall.run_leg(3), ticks);
  EXPECT_EQ(hall.bay(3)[family.plane], px(family.to));
  EXPECT_EQ(hall.run_leg(3), family.pause);
  EXPECT_EQ(hall.run_leg(3), family.pause > 0 ? ticks : 0);
  EXPECT_EQ(hall.bay(3)[family.plane], px(family.pause > 0 ? family.from : family.to));
  EXPECT_EQ(hall.world.sector_overlay().size(), family.pause > 0 ? 0U : 1U);

  set_off(walked);
  EXPECT_EQ(hall.bay(3).move.has_value(), !once);
  EXPECT_EQ(hall.world.special_of({0}), once ? 0 : number);
}

TEST(Specials, EachTaggedOneMovesItsPlaneAsFarAndAsFastAsItShould) {
  for (const Family& family : kFamilies) {
    for (std::size_t column = 0; column < family.numbers.size(); ++column) {
      const int number = family.numbers[column];
      if (number != 0) check_special(family, number, column < 2, column % 2 == 0);
    }
  }
}

std::vector<Bay> doorway(int special, int flags = 0) {
  return {{.special = special, .line_flags = flags}, {.length = 16, .ceiling = 0}, {}};
}

TEST(Specials, ADoorLineWorksTheSectorBehindIt) {
  struct Row {
    int number;
    int ticks;
    bool shuts;
    const char* key = nullptr;
  };
  for (const Row& row : std::vector<Row>{{1, 62, true},
                                         {26, 62, true, "blue_key"},
                                         {27, 62, true, "yellow_key"},
                                         {28, 62, true, "red_key"},
                                         {31, 62, false},
                                         {32, 62, false, "blue_key"},
                                         {33, 62, false, "red_key"},
                                         {34, 62, false, "yellow_key"},
                                         {117, 16, true},
                                         {118, 16, false}}) {
    SCOPED_TRACE(row.number);
    Hallway hall{doorway(row.number)};
    const EntityId id = hall.put(kPlayerKind, 100);
    if (row.key) {
      hall.world.edit_properties(id)->set(row.key, std::int64_t{0});
      hall.world.use(id, kEast);
      EXPECT_FALSE(hall.bay(1).move);
      hall.world.edit_properties(id)->set(row.key, std::int64_t{1});
    }
    hall.world.use(id, kEast);
    EXPECT_EQ(hall.run_leg(1), row.ticks);
    hall.run(300);
    EXPECT_EQ(hall.bay(1).ceiling, px(row.shuts ? 0 : 124));
    EXPECT_EQ(hall.world.spent_lines().empty(), row.shuts);
  }
}

TEST(Specials, UseReaches64FromTheFrontAndStopsAtAWall) {
  Hallway hall{{{},
                {.length = 8, .ceiling = 0},
                {.length = 32, .special = 63, .line_tag = 7},
                {},
                {.ceiling = 0, .tag = 7}}};
  EXPECT_FALSE(hall.world.use(hall.put(kPlayerKind, 110), kEast));
  EXPECT_FALSE(hall.world.use(hall.put(kPlayerKind, 200), kWest));
  EXPECT_FALSE(hall.bay(4).move);

  Hallway near{doorway(1)};
  EXPECT_FALSE(near.world.use(near.put(kPlayerKind, 63), kEast));
  EXPECT_TRUE(near.world.use(near.put(kPlayerKind, 64), kEast));
}

TEST(Specials, TheUseButtonWorksOncePerPress) {
  Hallway hall{doorway(1)};
  const EntityId id = hall.put(kPlayerKind, 100);
  const std::array players{PlayerIntent{id, {{kFullTilt, 0}, kUseButton}}};
  for (int tick = 0; tick < 80; ++tick) play_tick(hall.world, players);
  EXPECT_EQ(hall.bay(1).ceiling, px(124));
  EXPECT_EQ(hall.world.sector_of(id), Sector{2});
}

TEST(Specials, UseFindsAnEntityBeforeTheLine) {
  Hallway hall{doorway(1)};
  hall.world.set_behaviours({.entities = {nullptr, hall.scribe}});
  hall.put(kCrate, 110);
  EXPECT_TRUE(hall.world.use(hall.put(kPlayerKind, 70), kEast));
  EXPECT_THAT(hall.heard(), ElementsAre("used e0"));
  EXPECT_FALSE(hall.bay(1).move);
}

TEST(Specials, ADoorThatIsUsedAgainTurnsRoundButOnlyAPlayerShutsIt) {
  Hallway hall{doorway(1)};
  const EntityId id = hall.put(kPlayerKind, 100, 64);
  const EntityId npc = hall.put(kWalker, 100, 192);
  hall.world.use(npc, kEast);
  hall.run(10);
  hall.world.use(npc, kEast);
  EXPECT_EQ(hall.bay(1).move->stage, Stage::kOut);
  hall.world.use(id, kEast);
  hall.run(5);
  EXPECT_EQ(hall.bay(1).ceiling, px(10));
  hall.world.use(id, kEast);
  hall.run(5);
  EXPECT_EQ(hall.bay(1).ceiling, px(20));
}

TEST(Specials, AWalkingNpcOpensAPlainDoorUnlessItIsSecret) {
  for (const auto& [special, flags] : {std::pair{1, 0}, std::pair{1, 32}, std::pair{117, 0}}) {
    Hallway hall{doorway(special, flags)};
    const EntityId id = hall.put(kWalker, 100);
    hall.world.walk(id, Course::along(Facing::kEast), 1, px(4));
    hall.run(60);
    EXPECT_EQ(hall.x(id) > 144, special == 1 && flags == 0);
  }
}

TEST(Specials, OthersThanPlayersSetOffOnlyAFew) {
  for (const int number : {2, 4, 10, 38, 88, 90, 120}) {
    Hallway hall{yard(number, 40, 100)};
    hall.go(hall.put(kWalker, 100), 40);
    EXPECT_EQ(hall.bay(3).move.has_value(), number == 4 || number == 10 || number == 88) << number;
  }
}

TEST(Specials, AShotOpensADoorUnlessABodyIsInTheWay) {
  Hallway hall{yard(46, 40, 40)};
  const EntityId id = hall.put(kPlayerKind, 20);
  const EntityId shield = hall.put(kCrate, 70);
  hall.listen_to_player();
  hall.world.shoot(id, kEast);
  hall.world.shoot(id, kWest);
  EXPECT_FALSE(hall.bay(3).move);
  hall.world.despawn(shield);
  hall.world.shoot(id, kEast);
  EXPECT_THAT(hall.heard(), ElementsAre("shot line 0"));
  EXPECT_EQ(hall.run_leg(3), 78);
}

TEST(Specials, ExitsAreNoticesForEveryPlayer) {
  for (const int number : {11, 52, 51, 124}) {
    Hallway hall{yard(number, 0, 128)};
    hall.listen_to_map();
    for (const int y : {32, 96, 160}) {
      const EntityId id = hall.put(y == 96 ? kWalker : kPlayerKind, 100, y);
      hall.world.use(id, kEast);
      hall.go(id, 40);
    }
    const bool secret = number == 51 || number == 124;
    EXPECT_EQ(
        std::ranges::count(hall.heard(), secret ? "left secretly by line 0" : "left by line 0"), 2);
  }
}

TEST(Specials, AMovingSectorIgnoresATriggerAndLeavesItUnspent) {
  Hallway hall{yard(23, 40, 256)};
  ASSERT_TRUE(hall.world.move_plane({3}, Plane::kCeiling, px(250), px(1)));
  EXPECT_FALSE(hall.world.trigger_line({0}));
  hall.run(6);
  EXPECT_TRUE(hall.world.trigger_line({0}));
  EXPECT_FALSE(hall.world.trigger_special(62, 7));
}

TEST(Specials, TakeAsLongAtAnyTickRate) {
  for (const int rate : {10, 20, 30, 60, 144}) {
    Hallway hall{game_on(row_of(doorway(1)), rate)};
    hall.world.trigger_line({0});
    for (const int tics : {62, 150, 62}) {
      EXPECT_NEAR(hall.run_leg(1), tics * rate / 35.0, 1) << rate;
    }
  }
}

TEST(Specials, CallsAboutWhatIsNotThereDoNothing) {
  Hallway hall{yard(23, 40, 256)};
  World& world = hall.world;
  EXPECT_FALSE(world.sector({5}));
  EXPECT_FALSE(world.sector({0, 1}));
  EXPECT_FALSE(world.move_plane({3}, Plane::kFloor, px(1 << 20), px(1)));
  EXPECT_FALSE(world.move_plane({3}, Plane::kFloor, px(0), px(-1)));
  EXPECT_FALSE(world.trigger_line({99}));
  EXPECT_FALSE(world.trigger_special(23, 0));
  EXPECT_FALSE(world.trigger_special(23, 7, 1));
  EXPECT_FALSE(world.trigger_special(48, 7));
  EXPECT_FALSE(world.trigger_special(97, 7));
  EXPECT_FALSE(world.use({}, kEast));
  EXPECT_TRUE(world.sector_overlay().empty());
}

}  // namespace
}  // namespace sidestep::sim::hallways
