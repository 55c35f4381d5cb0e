// Faults that other engines have shipped, each as a scene that would show it.

#include <gtest/gtest.h>

#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

TileKind one_way_platform() {
  TileKind kind;
  kind.no_entry.add(Heading::kSouth);
  return kind;
}

TEST(KnownBugs, AFlatFloorHasNoWallAtItsSeams) {
  TileMap map = open_map();
  for (int column = 0; column < 10; ++column) map.cells[map.index_of({column, 2})] = kWall;
  Scene scene{map, {.size = {16, 24}}, {8, 40}};
  int bumps = 0;
  scene.on_notice = [&](Notice notice, const Contact& contact) {
    if (notice != Notice::kBumped) return;
    const Box floor = box_of(std::get<Tile>(contact.thing).cell, map.tile);
    EXPECT_TRUE(overlaps(floor, box_at({scene.at().x, 41}, {16, 24}))) << "it is not underfoot";
    ++bumps;
  };
  scene.slide(pixels(3, 1), 60);
  EXPECT_EQ(scene.at(), (Point{188, 40}));
  EXPECT_GE(bumps, 60);
}

TEST(KnownBugs, CornersThatOnlyTouchAreNoHit) {
  Scene scene{open_map({{1, 0}}), {}, {0, 32}};
  scene.slide(pixels(-4, -4));
  EXPECT_EQ(scene.at(), (Point{-4, 28}));
  EXPECT_EQ(scene.notices("bumped"), Lines{});
}

TEST(KnownBugs, ADiagonalStepDoesNotEnterACorner) {
  const auto end_of = [](Bias bias, bool edge_slide) {
    Scene scene{
        open_map({{2, 2}}), {.size = {16, 16}, .edge_slide = edge_slide, .bias = bias}, {46, 46}};
    scene.slide(pixels(4, 4));
    return scene.at();
  };
  EXPECT_EQ(end_of(Bias::kHorizontal, true), (Point{50, 48}));
  EXPECT_EQ(end_of(Bias::kVertical, true), (Point{48, 50}));
  EXPECT_EQ(end_of(Bias::kHorizontal, false), (Point{48, 48}));
}

TEST(KnownBugs, SteadyPushingDoesNotForceANarrowGap) {
  for (const int lips : {0, 8, 32}) {
    Scene scene{open_map(), {.lips = Lips::all(lips)}, {32, 63}};
    scene.world.spawn({.size = {32, 64}}, position_of({96, 0}));
    scene.world.spawn({.size = {32, 66}}, position_of({96, 94}));
    scene.slide(pixels(4, 0), 60);
    EXPECT_EQ(scene.at(), (Point{64, 63})) << "lips of " << lips;
  }
}

TEST(KnownBugs, AFastFallLands) {
  for (const int speed : {100, 10'000}) {
    Scene scene{open_map({{0, 10}, {1, 10}, {2, 10}}), {.size = {8, 8}}, {12, 300}};
    scene.slide(pixels(0, speed));
    EXPECT_EQ(scene.at(), (Point{12, 312}));
    EXPECT_EQ(scene.notices("bumped"), Lines{"bumped 0,10"});
  }
}

TEST(KnownBugs, TheSideOfAOneWayTileIsOpen) {
  TileMap map = open_map();
  paint(map, {2, 3}, one_way_platform());
  Scene scene{map, {.size = {16, 32}}, {40, 80}};
  scene.slide(pixels(4, 1), 16);
  EXPECT_EQ(scene.at(), (Point{104, 96}));
  EXPECT_EQ(scene.notices("bumped"), Lines{});
}

TEST(KnownBugs, AWallDoesNotMakeAOneWayTileSolidFromBelow) {
  TileMap map = open_map({{3, 0}, {3, 1}, {3, 2}, {3, 3}, {3, 4}, {3, 5}});
  paint(map, {2, 3}, one_way_platform());
  Scene scene{map, {.size = {16, 32}}, {80, 128}};
  scene.slide(pixels(2, -8), 10);
  EXPECT_EQ(scene.at(), (Point{80, 48}));
  EXPECT_EQ(scene.notices("bumped 2,3"), Lines{});
  scene.slide(pixels(2, 8), 10);
  EXPECT_EQ(scene.at(), (Point{80, 64}));
}

TEST(KnownBugs, RemovingABodyExitsThePlate) {
  Scene scene{open_map(), {.size = {16, 16}}, {40, 72}};
  scene.slide(pixels(32, 0));
  EXPECT_EQ(scene.notices("entered"), Lines{"entered 2,2"});
  scene.heard.clear();
  scene.on_notice = [&](Notice, const Contact& contact) {
    ASSERT_NE(scene.world.find(contact.mover), nullptr);
    EXPECT_EQ(scene.at(), (Point{72, 72}));
  };
  EXPECT_TRUE(scene.world.despawn(scene.mover));
  EXPECT_EQ(scene.notices(), Lines{"exited 2,2"});
  EXPECT_EQ(scene.world.find(scene.mover), nullptr);
}

TEST(KnownBugs, RemovingThePlateExitsIt) {
  TileMap map = open_map();
  const TileKindId plate = paint(map, {2, 2}, {.name = "plate"});
  Scene scene{map, {.size = {16, 16}}, {72, 72}};
  int occupants = 1;
  scene.on_notice = [&](Notice notice, const Contact& contact) {
    if (contact.thing == Thing{Tile{{2, 2}, plate}})
      occupants += notice == Notice::kEntered ? 1 : -1;
  };
  scene.world.set_tile({2, 2}, 0);
  EXPECT_EQ(occupants, 0);

  const EntityId loose_plate = scene.world.spawn({.solid = false}, position_of({64, 64}));
  scene.world.despawn(loose_plate);
  EXPECT_EQ(scene.notices("crossed"), Lines{"crossed e0"});
  EXPECT_EQ(scene.notices("uncrossed"), Lines{"uncrossed e0"});
}

TEST(KnownBugs, LinkedPortalsDoNotRecurse) {
  TileMap map = open_map();
  paint(map, {2, 0}, {.behaviour = Teleport{{336, 16}}});
  paint(map, {10, 0}, {.behaviour = Teleport{{80, 16}}});
  Scene scene{map, {.size = {16, 16}}, {44, 8}};
  EXPECT_EQ(scene.world.slide(scene.mover, pixels(8, 0)).outcome, Outcome::kCancelled);
  EXPECT_EQ(scene.at(), (Point{328, 8}));
  EXPECT_EQ(scene.world.refusals().moves, 0U);

  scene.slide(pixels(23, 0));
  scene.slide(pixels(-23, 0));
  EXPECT_EQ(scene.at(), (Point{328, 8})) << "it never left";
  scene.slide(pixels(24, 0));
  scene.slide(pixels(-1, 0));
  EXPECT_EQ(scene.at(), (Point{72, 8}));
}

TEST(KnownBugs, CellsBelowZeroRoundDown) {
  const auto column_at = [](double x) {
    return cell_of(pixel_of({Fixed::from_decimal(x)}), {32, 32}).column;
  };
  EXPECT_EQ(column_at(-0.5), -1);
  EXPECT_EQ(column_at(-1), -1);
  EXPECT_EQ(column_at(-32), -1);
  EXPECT_EQ(column_at(-33), -2);
  EXPECT_EQ(column_at(0), 0);

  Scene scene{open_map({{-2, 0}}), {.size = {16, 16}}, {0, 8}};
  scene.slide(pixels(-50, 0));
  EXPECT_EQ(scene.at(), (Point{-32, 8}));
}

TEST(KnownBugs, CellToPixelToCellLosesNothing) {
  for (const int side : {32, 20, 31, 35}) {
    for (int i = -1000; i <= 1000; ++i) {
      const Box box = box_of({i, -i}, {side, side});
      ASSERT_EQ(cell_of({box.left, box.top}, {side, side}), (Cell{i, -i})) << side;
    }
  }
}

TEST(KnownBugs, ABuriedBodyIsNotThrownOut) {
  Scene spawned{open_map({{2, 2}}), {.size = {16, 16}}, {72, 72}};
  Scene shut_in{open_map(), {.size = {16, 16}}, {72, 72}};
  shut_in.world.set_tile({2, 2}, kWall);
  for (Scene* scene : {&spawned, &shut_in}) {
    scene->slide(pixels(-2, 0));
    EXPECT_EQ(scene->at(), (Point{70, 72}));
  }
}

}  // namespace
}  // namespace sidestep::sim
