#include <gtest/gtest.h>

#include "tests/sim/characters/grounds.hpp"
#include "tests/sim/predict/duet.hpp"

namespace sidestep::test {
namespace {

using sim::WorldKind;

/// Gives where the player ends, and expects that no snapshot on the way was a surprise.
sim::Box foreseen_end(const sim::Game& game, sim::Stick stick) {
  Duet duet{game};
  duet.run(20);
  const std::uint32_t corrections = duet.corrections();
  duet.run(100, stick);
  duet.run(30);
  EXPECT_EQ(duet.corrections(), corrections);
  return duet.own().box();
}

TEST(PredictedGround, LipsCarryACrookedRunPastARecess) {
  sim::Game game = ground_of(WorldKind::kTopDown, {"##.###", "@....."});
  game.entity_kinds[sim::kPlayerKind].spec.lips = sim::Lips::all(4);
  EXPECT_EQ(foreseen_end(game, {121, -37}).right, 96);
}

TEST(PredictedGround, AOneWaySlopeIsWalkedUp) {
  sim::Game game = ground_of(WorldKind::kSideView, {"....", "@./#", "####"});
  sim::TileMap map = *game.levels[0].map;
  map.shapes = {sim::Shape{map.tile}};
  for (int x = 0; x < 16; ++x) map.shapes[0].fill(sim::box_at({x, 15 - x}, {1, 1}));
  map.kinds[map.cells[map.index_of({2, 1})]] = {.one_way_top = 0, .one_way_shape = 0};
  game.levels[0].map = std::make_shared<sim::TileMap>(map);
  EXPECT_EQ(foreseen_end(game, {127, 0}), sim::box_at({56, 5}, {8, 11}));
}

TEST(PredictedGround, ATakenExitLeadsBesideIt) {
  sim::Game game = ground_of(WorldKind::kTopDown, {"@T#t."});
  game.placements.push_back({kChest, sim::position_of({48, 0})});
  EXPECT_EQ(foreseen_end(game, {127, 0}).right, 80);
}

}  // namespace
}  // namespace sidestep::test
