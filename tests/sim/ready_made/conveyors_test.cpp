#include <gtest/gtest.h>

#include <array>
#include <utility>

#include "sim/core/boxes.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

TileKind belt(Heading heading, double speed = 2) {
  return {.behaviour = Conveyor{heading, Fixed::from_decimal(speed)}};
}

const EntitySpec kParcel{.size = {16, 16}};

TEST(KnownBugs, ABeltPushesOnceATickInEveryDirectionAndOrder) {
  for (const Heading heading : {Heading::kEast, Heading::kWest, Heading::kNorth, Heading::kSouth}) {
    for (const int older : {0, 1}) {
      TileMap map = open_map();
      for (int i = 0; i < 8; ++i)
        paint(map, {toward(heading, i).x, toward(heading, i).y}, belt(heading));
      Stage stage{map};
      const auto along = [&](int distance) {
        return Point{8 + toward(heading, distance).x, 8 + toward(heading, distance).y};
      };
      // They touch, so the one behind can only move once the other has.
      std::array<EntityId, 2> ids;
      for (const int i : {older, 1 - older}) ids[i] = stage.spawn(kParcel, along(16 * i));
      for (int tick = 1; tick <= 32; ++tick) {
        stage.run(1);
        ASSERT_EQ(stage.at(ids[0]), along(2 * tick));
        ASSERT_EQ(stage.at(ids[1]), along(2 * tick + 16));
      }
    }
  }
}

TEST(KnownBugs, ACrateDoesNotJamAtTheBendOfABeltLoop) {
  Stage stage{drawn_map({">>v", "^#v", "^<<"}, {{'>', belt(Heading::kEast)},
                                                {'v', belt(Heading::kSouth)},
                                                {'<', belt(Heading::kWest)},
                                                {'^', belt(Heading::kNorth)}})};
  const EntityId id = stage.spawn({.size = {28, 28}}, {2, 2});
  int laps = 0;
  bool far_side = false;
  for (int tick = 0; tick < 600; ++tick) {
    stage.run(1);
    ASSERT_FALSE(stage.world.hits_wall(stage[id].box()));
    const Point at = stage.at(id);
    far_side |= at.x >= 64 && at.y >= 64;
    if (at.x <= 4 && at.y <= 4 && std::exchange(far_side, false)) ++laps;
  }
  EXPECT_GE(laps, 4);
}

TEST(KnownBugs, ARowOfCratesStaysOnALoopThatHasNoWalls) {
  const TileMap map = drawn_map({".......", ".>>>>v.", ".^...v.", ".^<<<<.", "......."},
                                {{'>', belt(Heading::kEast, 3)},
                                 {'v', belt(Heading::kSouth, 3)},
                                 {'<', belt(Heading::kWest, 3)},
                                 {'^', belt(Heading::kNorth, 3)}});
  for (const EntitySpec& spec :
       {kParcel, EntitySpec{.size = {24, 24}}, EntitySpec{}, EntitySpec{.tile_mover = true}}) {
    for (const ReadyMade& nature : {ReadyMade{}, ReadyMade{.pushable = Pushable{}}}) {
      SCOPED_TRACE(testing::Message() << spec.size.width << " px, on the grid " << spec.tile_mover
                                      << ", pushable " << nature.pushable.has_value());
      Stage stage{game_with({map}, {{.name = "crate", .spec = spec, .ready_made = nature}})};
      for (int i = 0; i < 3; ++i) stage.place("crate", {32 + spec.size.width * i, 32});
      std::array<int, 3> laps{};
      std::array<bool, 3> far_side{};
      for (int tick = 0; tick < 1500; ++tick) {
        stage.run(1);
        for (const Entity& crate : stage.world.entities()) {
          const Box box = crate.box();
          // One push may take it less than 3 px past a bend.
          ASSERT_TRUE(holds(Box{30, 30, 194, 130}, box)) << tick;
          ASSERT_FALSE(overlaps(Box{66, 66, 158, 94}, box)) << tick;
          far_side[crate.born] |= box.top >= 96;
          if (box.bottom <= 64 && std::exchange(far_side[crate.born], false)) ++laps[crate.born];
        }
      }
      for (const int count : laps) EXPECT_GE(count, 8);
    }
  }
}

TEST(Conveyors, PushARowOffTheirEndAndLetOthersPushARiderAside) {
  Stage stage{game_with({drawn_map({"......", ">>....", "......"}, {{'>', belt(Heading::kEast)}})},
                        {{.name = "crate", .ready_made = {.pushable = Pushable{}}}})};
  const EntityId rider = stage.place("crate", {0, 32});
  const EntityId ahead = stage.place("crate", {32, 32});
  stage.world.slide(stage.spawn({}, {0, 0}), pixels(0, 4));
  stage.run(40);
  EXPECT_EQ(stage.at(rider), (Point{64, 36}));
  EXPECT_EQ(stage.at(ahead), (Point{96, 32}));
}

TEST(KnownBugs, ABeltLetsGoOfWhatHasLeftIt) {
  Stage stage{drawn_map({">>----"}, {{'>', belt(Heading::kEast)}, {'-', belt(Heading::kEast, 0)}})};
  const EntityId id = stage.spawn(kParcel, {8, 8});
  for (int i = 0; i < 2; ++i) {
    stage.run(30);
    EXPECT_EQ(stage.at(id), (Point{58, 8}));
  }
}

TEST(Conveyors, AddUpFractionsAndSkipWhatIsFixedOrInside) {
  Stage stage{
      game_with({drawn_map({">>>>", ">>>>"}, {{'>', belt(Heading::kEast, 0.5)}})},
                {{.name = "plate", .spec = {.solid = false}, .ready_made = {.plate = Plate{}}}})};
  const EntityId box = stage.spawn(kParcel, {0, 0});
  const EntityId inside = stage.spawn(kParcel, {0, 0});
  stage.world.move_into(inside, box);
  const EntityId post = stage.spawn({.anchored = true}, {0, 32});
  const EntityId plate = stage.place("plate", {64, 32});
  stage.run(10);
  EXPECT_EQ(stage.at(inside), (Point{5, 0}));
  EXPECT_EQ(stage.at(post), (Point{0, 32}));
  EXPECT_EQ(stage.at(plate), (Point{64, 32}));
}

TEST(Conveyors, CarryATileMoverAtTheSamePace) {
  for (const EntitySpec& spec : {kParcel, EntitySpec{.tile_mover = true}}) {
    Stage server{drawn_map({">>>.."}, {{'>', belt(Heading::kEast, 4)}})};
    const EntityId id = server.spawn(spec, {0, 0});
    for (int tick = 1; tick <= 30; ++tick) {
      server.run(1);
      ASSERT_EQ(server.at(id).x, std::min(spec.tile_mover ? tick / 8 * 32 : tick * 4, 96));
    }
  }
}

}  // namespace
}  // namespace sidestep::sim
