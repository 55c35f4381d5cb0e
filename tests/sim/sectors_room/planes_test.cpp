#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/world/world_state.hpp"
#include "tests/sim/sectors_room/hallway.hpp"

namespace sidestep::sim::hallways {
namespace {

TEST(Planes, ARisingFloorWaitsForABodyUnderTheNextSectorsCeiling) {
  Hallway hall{{{.length = 64, .ceiling = 256}, {.length = 64, .ceiling = 96}}};
  const EntityId id = hall.put(kPlayerKind, 56);
  hall.world.move_plane({0}, Plane::kFloor, px(128), px(4));
  hall.run(50);
  EXPECT_EQ(hall.bay(0).floor, px(40));
  EXPECT_EQ(hall.z(id), px(40));
  EXPECT_EQ(hall.go(id, -8).outcome, Outcome::kDone);
  EXPECT_EQ(hall.run_leg(0), 22);
  EXPECT_EQ(hall.z(id), px(128));
}

TEST(Planes, ALiftCarriesAStackBothWaysWithWhatOverhangsIt) {
  Hallway hall{{{.ceiling = 512}, {.floor = 100, .ceiling = 512, .tag = 1}}};
  const EntityId top = hall.put(kCrate, 110, kMiddle, 156);
  const EntityId id = hall.put(kPlayerKind, 135);
  const EntityId coin = hall.put(kCoin, 200);
  const EntityId hovering = hall.put(kCoin, 230, kMiddle, 150);
  hall.world.trigger_special(62, 1);
  for (int tick = 1; hall.bay(1).move; ++tick) {
    hall.run(1);
    const Fixed floor = hall.bay(1).floor;
    ASSERT_EQ(floor, px(std::max({100 - 4 * tick, 0, 4 * (tick - 130)})));
    ASSERT_EQ(hall.z(id), floor);
    ASSERT_EQ(hall.z(coin), floor);
    ASSERT_EQ(hall.z(top), floor + px(56));
    ASSERT_EQ(hall.z(hovering), px(150));
    ASSERT_TRUE(hall.world.sense(id).floor);
  }
}

TEST(Planes, ALiftThatWouldSqueezeGoesDownAgain) {
  Hallway hall{{{.ceiling = 96}, {.floor = 100, .ceiling = 256, .tag = 1}}};
  hall.world.trigger_special(62, 1);
  hall.run_leg(1);
  const EntityId id = hall.put(kPlayerKind, 130);
  hall.run_leg(1);
  EXPECT_EQ(hall.run_leg(1), 11);
  EXPECT_EQ(hall.run_leg(1), 10);
  EXPECT_EQ(hall.z(id), px(0));
  hall.go(id, 40);
  hall.run(200);
  EXPECT_EQ(hall.z(id), px(100));
}

TEST(Planes, ADoorReopensOnABodyOrWaitsForItButIgnoresACoin) {
  for (const int number : {90, 75, 76}) {
    Hallway hall{{{}, {.length = 16, .ceiling = 124, .tag = 1}, {}}};
    const EntityId id = hall.put(kPlayerKind, 120);
    hall.put(kCoin, 136, 32);
    hall.world.trigger_special(number, 1);
    hall.run(number == 90 ? 151 + 40 : 40);
    EXPECT_EQ(hall.bay(1).ceiling, px(number == 75 ? 56 : 66)) << number;
    hall.go(id, -40);
    hall.run(400);
    EXPECT_EQ(hall.bay(1).ceiling, px(number == 76 ? 124 : 0)) << number;
  }
}

TEST(Planes, ACeilingPushesWhatIsInTheAirOnlyAsFarAsItMust) {
  Hallway hall{{{.ceiling = 200}}};
  const EntityId id = hall.put(kWalker, 64, kMiddle, 100);
  hall.world.move_plane({0}, Plane::kCeiling, px(150), {});
  hall.run(1);
  EXPECT_EQ(hall.z(id), px(94));
}

TEST(Planes, AFloorCarriesARiderIntoACoin) {
  Hallway hall{{{.ceiling = 256}}};
  hall.put(kPlayerKind, 64);
  hall.put(kCoin, 64, kMiddle, 150);
  hall.listen_to_player();
  hall.world.move_plane({0}, Plane::kFloor, px(100), px(4));
  hall.run(23);
  EXPECT_THAT(hall.heard(), testing::IsEmpty());
  hall.run(1);
  EXPECT_THAT(hall.heard(), testing::ElementsAre("crossed e1"));
}

TEST(Planes, ChangesAreListedOnceAndFollowFromTheLast) {
  Hallway hall{{{}, {.floor = 64, .tag = 1}, {}, {.floor = 32, .tag = 1}}};
  hall.world.trigger_special(62, 1);
  std::vector<SectorState> known = hall.world.take_changed_sectors();
  ASSERT_EQ(known.size(), 2U);
  EXPECT_TRUE(hall.world.take_changed_sectors().empty());
  for (int tick = 0; tick < 150; ++tick) {
    hall.run(1);
    for (SectorState& state : known) state = after_a_tick(state);
    for (const SectorState& changed : hall.world.take_changed_sectors()) {
      ASSERT_THAT(known, testing::Contains(changed));
    }
  }
  EXPECT_EQ(known, (std::vector{hall.bay(1), hall.bay(3)}));
  EXPECT_TRUE(hall.world.sector_overlay().empty());
}

TEST(Planes, AreSavedHashedAndRestoredInTheMiddleOfAMove) {
  const std::vector<Bay> bays{{.special = 21, .line_tag = 1}, {.floor = 64, .tag = 1}};
  Hallway hall{bays};
  const EntityId rider = hall.put(kPlayerKind, 200);
  const std::uint64_t at_rest = hall.world.hash();
  hall.world.trigger_line({0});
  EXPECT_NE(hall.world.hash(), at_rest);
  hall.run(5);

  Hallway copy{bays};
  copy.world.move_plane({0}, Plane::kCeiling, px(10), {});
  copy.run(1);
  ASSERT_TRUE(copy.world.restore(hall.world.save()));
  EXPECT_EQ(copy.bay(0).ceiling, px(128));
  EXPECT_EQ(copy.world.special_of({0}), 0);
  for (int tick = 0; tick < 140; ++tick) {
    hall.run(1);
    copy.run(1);
    ASSERT_EQ(copy.world.hash(), hall.world.hash());
  }
  EXPECT_EQ(copy.z(rider), px(64));
}

TEST(Planes, AnImpossibleStateIsRefused) {
  using Damage = void (*)(WorldState&);
  const Damage damages[] = {
      [](WorldState& state) { state.sectors[1].sector.index = 9; },
      [](WorldState& state) { state.sectors[1].sector.level = 1; },
      [](WorldState& state) { std::swap(state.sectors[0], state.sectors[1]); },
      [](WorldState& state) { state.sectors[0].floor.raw = INT64_MIN; },
      [](WorldState& state) { state.sectors[0].move->speed = {}; },
      [](WorldState& state) { state.spent_lines = {{99}}; },
      [](WorldState& state) { state.overlay = {{}}; },
      [](WorldState& state) { state.entities[0].position.elevation.raw = INT64_MAX; },
  };
  Hallway hall{{{.tag = 1}, {.floor = 64, .tag = 1}}};
  hall.put(kPlayerKind, 64);
  hall.world.trigger_special(62, 1);
  const WorldState good = hall.world.save();
  for (const Damage& damage : damages) {
    WorldState state = good;
    damage(state);
    EXPECT_FALSE(hall.world.restore(state)) << "damage " << &damage - damages;
    EXPECT_EQ(hall.world.save(), good);
  }
}

}  // namespace
}  // namespace sidestep::sim::hallways
