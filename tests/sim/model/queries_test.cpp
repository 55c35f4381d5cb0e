#include <gtest/gtest.h>

#include "sim/queries/queries.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

Lines names_of(const World& world, const std::vector<Thing>& things) {
  Lines names;
  for (const Thing& thing : things) names.push_back(name_of(world, thing));
  return names;
}

TEST(Queries, BoundsListsTilesThenEntitiesThenAreas) {
  TileMap map = drawn_map({"...", "..."});
  zone(map, {0, 0}, 1);
  Stage stage{map};
  stage.spawn({.size = {8, 8}}, {32, 8});
  const EntityId id = stage.spawn({.size = {16, 16}}, {16, 8});
  const World& world = stage.world;
  EXPECT_EQ(names_of(world, bounds(world, Box{-50, 0, 33, 9})),
            (Lines{"0,0", "1,0", "e0", "e1", "area 0", "area 1"}));
  EXPECT_EQ(names_of(world, bounds(world, stage[id])), (Lines{"0,0", "e1", "area 1"}));
  EXPECT_EQ(names_of(world, obounds(world, stage[id], around(1))),
            (Lines{"0,0", "1,0", "e0", "area 0", "area 1"}));
  EXPECT_EQ(bounds(world, stage[id], around(INT32_MAX)).size(), 10U);
  EXPECT_TRUE(bounds(world, stage[id], around(-8)).empty());
}

TEST(Queries, BoundsDistIsTheLargerGap) {
  const Box box{0, 0, 10, 10};
  EXPECT_EQ(bounds_dist(box, {13, 17, 20, 20}), 7);
  EXPECT_EQ(bounds_dist({13, 17, 20, 20}, box), 7);
  EXPECT_EQ(bounds_dist(box, {10, 5, 20, 20}), 0);
  EXPECT_EQ(bounds_dist(box, {7, 4, 20, 20}), -3);
}

TEST(Queries, DirectionsAndDistancesHoldWithinALevel) {
  Stage stage{game_with({open_map(), open_map()})};
  const EntityId id = stage.spawn({}, {0, 0});
  const EntityId near = stage.spawn({}, {-100, 20});
  const EntityId above = stage.world.spawn({}, position_of({0, 0}, 1));
  EXPECT_EQ(get_dist(stage.world, stage[id], stage[near]), 4);
  EXPECT_EQ(get_dir(stage[id], stage[near]), Facing::kWest);
  EXPECT_EQ(get_dir(Point{0, 0}, Point{100, -50}), Facing::kNorthEast);
  EXPECT_EQ(get_dir(stage[id], stage[id]), std::nullopt);
  EXPECT_EQ(get_dist(stage.world, stage[id], stage[above]), std::nullopt);
  EXPECT_EQ(bounds_dist(stage[id], stage[above]), std::nullopt);
  EXPECT_FALSE(in_sight(stage.world, stage[id], stage[above]));
}

TEST(Rays, StopAtTheFirstSolidPixel) {
  Stage stage{carved_map({32, 32}, 12, [](Point pixel) { return pixel.x + pixel.y > 300; })};
  const EntityId caster = stage.spawn({}, {0, 0});
  stage.spawn({.solid = false}, {50, 0});
  const EntityId crate = stage.spawn({.layers = 2}, {100, 0});
  Ray ray{.from = {10, 10}, .to = {380, 10}, .ignored = caster};
  EXPECT_EQ(cast_ray(stage.world, ray), (RayHit{crate, {100, 10}}));
  ray.mask = kDefaultLayer;
  EXPECT_EQ(cast_ray(stage.world, ray).value().at, (Point{291, 10}));
  ray.to = {290, 10};
  EXPECT_EQ(cast_ray(stage.world, ray), std::nullopt);
  ray.to = {10, INT32_MIN};
  EXPECT_EQ(cast_ray(stage.world, ray), (RayHit{Tile{{0, -1}, kOutside}, {10, -1}}));
}

TEST(Rays, DoNotSlipBetweenCorners) {
  const Stage stage{open_map({{1, 0}, {0, 1}})};
  EXPECT_NE(cast_ray(stage.world, {.from = {16, 16}, .to = {48, 48}}), std::nullopt);
}

TEST(Rays, SightIsBlockedByWallsAloneAndIsMutual) {
  Stage stage{open_map({{2, 2}, {3, 5}})};
  const EntitySpec eye{.size = {2, 2}};
  std::vector<EntityId> eyes;
  eyes.reserve(36);
  for (int i = 0; i < 36; ++i) eyes.push_back(stage.spawn(eye, {i % 6 * 40 + 7, i / 6 * 40 + 7}));
  EXPECT_TRUE(in_sight(stage.world, stage[eyes[0]], stage[eyes[5]]));
  EXPECT_FALSE(in_sight(stage.world, stage[eyes[12]], stage[eyes[17]]));
  EXPECT_TRUE(in_sight(stage.world, stage[eyes[12]], stage[eyes[17]], 2));
  for (const EntityId a : eyes) {
    for (const EntityId b : eyes) {
      ASSERT_EQ(in_sight(stage.world, stage[a], stage[b]),
                in_sight(stage.world, stage[b], stage[a]));
    }
  }
}

}  // namespace
}  // namespace sidestep::sim
