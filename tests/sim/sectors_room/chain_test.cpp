#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "sim/characters/controls.hpp"
#include "sim/characters/tick.hpp"
#include "tests/sim/sectors_room/hallway.hpp"

namespace sidestep::sim::hallways {
namespace {

using testing::ElementsAre;

/// Line 0 leads to an exit in sector 3 that faces north.
Game with_teleporter(int special, sectors::Vertex exit = {448, 128}) {
  SectorMap map = row_of({{.special = special, .line_tag = 5},
                          {.special = 38, .line_tag = 5},
                          {},
                          {.floor = 32, .tag = 5}});
  map.things = {{exit, 90, sectors::kTeleportExit}};
  return game_on(map);
}

TEST(SectorChain, LinesAndSectorsAreHeardInTravelOrder) {
  Hallway hall{{{}, {.length = 2}, {}}};
  hall.listen_to_map();
  const EntityId id = hall.put(kPlayerKind, 100);
  EXPECT_THAT(hall.heard(), ElementsAre("entered sector 0"));
  hall.go(id, 27);
  EXPECT_THAT(hall.heard(), ElementsAre());
  hall.go(id, 200);
  EXPECT_THAT(hall.heard(), ElementsAre("crossed line 0", "crossed line 1", "exited sector 0",
                                        "entered sector 2", "bumped line 2"));
  hall.world.despawn(id);
  EXPECT_THAT(hall.heard(), ElementsAre("exited sector 2"));
}

TEST(SectorChain, NoLengthOfStepMissesALine) {
  for (int step = 1; step <= 70; ++step) {
    Hallway hall{{{}, {.length = 512}}};
    const EntityId id = hall.put(kPlayerKind, 128);
    hall.listen_to_map();
    hall.go(id, step);
    EXPECT_THAT(hall.heard(), testing::Contains("crossed line 0")) << step;
  }
}

TEST(SectorChain, ALineOrASectorMayRefuse) {
  for (const char* refuser : {"line 0", "sector 1"}) {
    Hallway hall{{Bay{}, {}}};
    const EntityId id = hall.put(kPlayerKind, 64);
    hall.listen_to_map();
    hall.scribe->answer = [&](const Question& it) { return label_of(it.thing) != refuser; };
    EXPECT_EQ(hall.go(id, 128).outcome, Outcome::kBlocked);
    EXPECT_THAT(hall.heard(), ElementsAre(std::string{"bumped "} + refuser));
    EXPECT_EQ(hall.world.sector_of(id), Sector{0});
  }
}

TEST(SectorChain, AHookThatMovesOrRemovesTheMoverCancelsTheMove) {
  for (const bool removes : {false, true}) {
    Hallway hall{{Bay{}, {}, {}}};
    const EntityId id = hall.put(kPlayerKind, 100);
    hall.listen_to_map();
    hall.scribe->then = [&](const std::string& line, const Contact&) {
      if (line != "entered sector 1") return;
      if (removes) hall.world.despawn(id);
      hall.world.jump(id, pixels(-64, 0));
    };
    EXPECT_EQ(hall.go(id, 200).outcome, Outcome::kCancelled);
    std::vector<std::string> expected{"crossed line 0", "exited sector 0", "entered sector 1",
                                      "exited sector 1"};
    if (!removes) expected.emplace_back("entered sector 0");
    EXPECT_EQ(hall.heard(), expected);
  }
}

TEST(SectorChain, ATeleporterCancelsTheRestOfTheMove) {
  Hallway hall{with_teleporter(97)};
  const EntityId id = hall.put(kPlayerKind, 100);
  hall.listen_to_player();
  EXPECT_EQ(hall.go(id, 200).outcome, Outcome::kCancelled);
  EXPECT_THAT(hall.heard(), ElementsAre("crossed line 0", "exited sector 0", "entered sector 3"));
  EXPECT_EQ(hall.at(id), sectors::units(448, 128));
  EXPECT_EQ(hall.z(id), px(32));
  EXPECT_EQ(hall.world.find(id)->motion.facing, Facing::kNorth);
  EXPECT_EQ(hall.world.find(id)->jumps, 1U);
  EXPECT_FALSE(hall.bay(3).move) << "line 1 was never reached";
}

TEST(SectorChain, ATeleportedPlayerHasNoMomentumAndCannotSteerFor18Tics) {
  Hallway hall{with_teleporter(97)};
  const EntityId id = hall.put(kPlayerKind, 32);
  const std::array players{PlayerIntent{id, {.stick = {kFullTilt, 0}}}};
  for (int tick = 0; tick < 50 && hall.x(id) < 128; ++tick) play_tick(hall.world, players);
  for (int tick = 0; tick < 18; ++tick) play_tick(hall.world, players);
  EXPECT_EQ(hall.at(id), sectors::units(448, 128));
  play_tick(hall.world, players);
  EXPECT_EQ(hall.x(id), 449);
}

TEST(SectorChain, TeleportersFireFromTheFrontAndForWhomTheyAre) {
  for (const int number : {39, 97, 125, 126}) {
    for (const EntityKindId kind : {kPlayerKind, kWalker}) {
      Hallway hall{with_teleporter(number)};
      const EntityId id = hall.put(kind, 150);
      EXPECT_EQ(hall.go(id, -50).outcome, Outcome::kDone);
      hall.go(id, 50);
      const bool fires = kind == kWalker || number < 100;
      EXPECT_EQ(hall.x(id), fires ? 448 : 150);
      EXPECT_EQ(hall.world.special_of({0}) == 0, fires && (number == 39 || number == 125));
    }
  }
}

TEST(SectorChain, AnArrivingPlayerKillsWhoeverIsThereAndOthersAreRefused) {
  for (const bool harms : {true, false}) {
    Hallway hall{with_teleporter(97)};
    const EntityId victim = hall.put(kPlayerKind, 448);
    const EntityId npc = hall.put(kWalker, 100, 32);
    const EntityId id = hall.put(kPlayerKind, 100);
    hall.listen_to_player();
    hall.scribe->harms = harms;
    EXPECT_EQ(hall.go(npc, 50).outcome, Outcome::kDone);
    EXPECT_EQ(hall.go(id, 50).outcome, Outcome::kCancelled);
    EXPECT_THAT(hall.heard(), testing::Contains("squished by e2"));
    EXPECT_EQ(appearance_of(hall.world, victim).health == 0, harms);
    EXPECT_EQ(hall.at(id), sectors::units(448, 96)) << "beside the body";
  }
}

TEST(SectorChain, AnExitTooNearAWallStillLeavesTheBodyFree) {
  Hallway hall{with_teleporter(97, {500, 128})};
  const EntityId id = hall.put(kPlayerKind, 100);
  hall.go(id, 50);
  EXPECT_EQ(hall.at(id), sectors::units(496, 128));
}

}  // namespace
}  // namespace sidestep::sim::hallways
