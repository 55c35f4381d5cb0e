#include <gtest/gtest.h>

#include "sim/players/steer.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kPawn{.size = {24, 24}, .bound_offset = {4, 4}, .tile_mover = true};

TEST(TileMovers, MisalignedValuesAreRefused) {
  Stage stage{open_map()};
  EXPECT_FALSE(stage.spawn(kPawn, {1, 0}));
  const EntityId id = stage.spawn(kPawn, {-32, 0});
  EXPECT_EQ(stage.world.slide(id, pixels(31, 0)).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.slide(id, {Fixed::from_decimal(32.5), {}}).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.jump(id, pixels(64, 1)).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.move_to(id, position_of({5, 0})).outcome, Outcome::kRefused);
  EXPECT_EQ(stage.world.slide(id, pixels(64, -32)), (MoveResult{Outcome::kDone, 64}));
  EXPECT_EQ(stage.at(id), (Point{32, -32}));
}

TEST(TileMovers, AWholeWorldCanBeLocked) {
  Game game = game_with({open_map()});
  game.tile_movers = true;
  Stage stage{game};
  EXPECT_FALSE(stage.spawn({}, {8, 8}));
  const EntityId id =
      stage.world.spawn({.size = {8, 8}}, stage.world.find_free_place({8, 8}).value());
  EXPECT_EQ(stage.world.slide(id, pixels(1, 0)).outcome, Outcome::kRefused);
}

TEST(TileMovers, AStepIsAllOrNothingAndTunnelsThroughNothing) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn(kPawn, {0, 0});
  stage.spawn({.size = {1, 32}}, {64, 0});
  stage.listen();
  EXPECT_EQ(stage.world.slide(id, pixels(96, 0)), (MoveResult{Outcome::kBlocked, 32}));
  EXPECT_EQ(stage.heard(), (Lines{"exited 0,0", "entered 1,0", "bumped e1"}));
}

TEST(TileMovers, ADiagonalGoesRoundAWallOnlyWithEdgeSliding) {
  for (const bool edge_slide : {true, false}) {
    for (const Cell wall : {Cell{1, 0}, Cell{1, 1}}) {
      Stage stage{open_map({wall})};
      EntitySpec spec = kPawn;
      spec.edge_slide = edge_slide;
      const EntityId id = stage.spawn(spec, {0, 0});
      stage.world.step(id, Course::along(Facing::kSouthEast));
      const Point end = wall.row == 0 ? Point{32, 32} : Point{32, 0};
      EXPECT_EQ(stage.at(id), edge_slide ? end : Point{});
    }
  }
}

TEST(TileMovers, TriggersKeepThemOnTheGrid) {
  Stage stage{
      drawn_map({".v..", ".a..", "...."}, {{'a', {.behaviour = Teleport{{107, 83}}}},
                                           {'v', {.behaviour = Redirect{Heading::kSouth, 5}}}})};
  const EntityId id = stage.spawn(kPawn, {0, 0});
  EXPECT_EQ(stage.world.step(id, Course::along(Facing::kEast)).outcome, Outcome::kCancelled);
  EXPECT_EQ(stage.at(id), (Point{96, 64}));
  EXPECT_EQ(stage[id].jumps, 1U);
}

TEST(TileMovers, APlayerRestsForAsLongAsTheGlideTakes) {
  Stage stage{open_map()};
  const EntityId id = stage.spawn(kPawn, {0, 0});
  std::vector<int> columns;
  for (int tick = 0; tick < 9; ++tick) {
    steer(stage.world, id, {127, 40}, Fixed::from_pixels(8));
    columns.push_back(stage.at(id).x / 32);
  }
  EXPECT_EQ(columns, (std::vector{1, 1, 1, 1, 2, 2, 2, 2, 3}));
  EXPECT_EQ(stage.at(id).y, 0);
  EXPECT_EQ(stage[id].motion.glide_ticks, 4);
}

TEST(TileMovers, AWalkGlidesForItsLagOrItsSpeedWhicheverIsLonger) {
  Stage stage{open_map()};
  const EntityId lagging = stage.spawn(kPawn, {0, 0});
  const EntityId slow = stage.spawn(kPawn, {0, 64});
  stage.world.walk(lagging, Course::along(Facing::kEast), 5);
  stage.world.walk(slow, Course::along(Facing::kEast), 2, Fixed::from_pixels(4));
  stage.run(16);
  EXPECT_EQ(stage.at(lagging).x, 4 * 32);
  EXPECT_EQ(stage[lagging].motion.glide_ticks, 5);
  EXPECT_EQ(stage.at(slow).x, 2 * 32);
  EXPECT_EQ(stage[slow].motion.glide_ticks, 8);
}

}  // namespace
}  // namespace sidestep::sim
