#include <gtest/gtest.h>

#include "sim/core/boxes.hpp"
#include "sim/queries/queries.hpp"
#include "tests/sim/allocations.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

Game npc_game(const ReadyMade& nature, const TileMap& map = open_map({{2, -1}, {2, 0}, {2, 1}})) {
  const EntitySpec spec{.size = {24, 24}, .speed = Fixed::from_pixels(3)};
  return game_with({map}, {{.name = "npc", .spec = spec, .ready_made = nature}, {.name = "wolf"}});
}

TEST(Npcs, WanderNearHomeWithPauses) {
  Stage stage{npc_game({.wander = Wander{.range = 2, .pause_ticks = 20}}, open_map())};
  const EntityId id = stage.place("npc", {260, 260});
  Box roamed = stage[id].box();
  int standing = 0;
  for (int tick = 0; tick < 3000; ++tick) {
    const Box before = stage[id].box();
    stage.run(1);
    standing += stage[id].box() == before;
    roamed = hull(roamed, stage[id].box());
  }
  EXPECT_EQ(roamed, (Box{196, 196, 348, 348}));
  EXPECT_GT(standing, 600);
  EXPECT_LT(standing, 2400);
}

TEST(Npcs, DoNotWanderOntoATeleporter) {
  TileMap map = open_map();
  paint(map, {1, 0}, {.behaviour = Teleport{{336, 336}}});
  Stage stage{npc_game({.wander = Wander{.range = 1, .pause_ticks = 0}}, map)};
  const EntityId id = stage.place("npc", {4, 4});
  Box roamed = stage[id].box();
  for (int tick = 0; tick < 2000; ++tick) {
    stage.run(1);
    roamed = hull(roamed, stage[id].box());
  }
  EXPECT_TRUE(holds(roamed, Box{-28, -28, 60, 60}));
  EXPECT_EQ(stage[id].jumps, 0U);
}

TEST(Npcs, FollowTheNearestPlayerInSightRoundWalls) {
  Stage stage{npc_game({.follow = Follow{.sight = 6, .distance = 1}})};
  const EntityId id = stage.place("npc", {4, 4});
  stage.place("wolf", {-64, 0});
  stage.place("player", {8, 7 * 32 + 8});
  stage.run(50);
  EXPECT_EQ(stage.at(id), (Point{4, 4}));
  stage.place("player", {-6 * 32 + 8, 8});
  const EntityId nearest = stage.place("player", {5 * 32 + 8, 8});
  stage.run(120);
  EXPECT_EQ(get_dist(stage.world, stage[id], stage[nearest]), 1);
  stage.world.jump_to(nearest, position_of({700, 700}));
  stage.world.jump_to(id, position_of({700, 4}));
  stage.run(8);
  EXPECT_EQ(stage.world.walk_of(id), nullptr);
}

TEST(Npcs, FleeBeforeTheyFollow) {
  Stage stage{npc_game({.follow = Follow{.sight = 3}, .flee = Flee{{"wolf"}, 4}}, open_map())};
  const EntityId id = stage.place("npc", {132, 4});
  stage.place("player", {100, 40});
  const EntityId wolf = stage.place("wolf", {64, 0});
  stage.run(100);
  EXPECT_EQ(get_dist(stage.world, stage[id], stage[wolf]), 5);
}

TEST(Npcs, AGamesOwnWalkComesFirst) {
  Stage stage{npc_game({.follow = Follow{}})};
  const EntityId id = stage.place("npc", {4, 4});
  stage.place("player", {8, 136});
  stage.world.walk(id, Course::along(Facing::kNorth));
  stage.run(20);
  EXPECT_EQ(stage.at(id), (Point{4, -56}));
  stage.world.stop_walking(id);
  stage.run(20);
  EXPECT_GT(stage.at(id).y, -56);
}

TEST(Memory, AWarmTickOfWalksAndBeltsAllocatesNothing) {
  TileMap map = open_map({{2, -1}, {2, 0}, {2, 1}});
  paint(map, {0, 2}, {.behaviour = Conveyor{Heading::kEast, Fixed::from_pixels(1)}});
  Stage stage{npc_game({.follow = Follow{.sight = 20}}, map)};
  const EntityId id = stage.place("npc", {4, 4});
  const EntityId player = stage.place("player", {});
  const auto chase = [&] {
    for (const Point hideout : {Point{136, 8}, Point{-56, 72}}) {
      stage.world.jump_to(player, position_of(hideout));
      stage.run(96);
      ASSERT_EQ(get_dist(stage.world, stage[id], stage[player]), 1);
    }
  };
  EXPECT_GT(bytes_allocated_by(chase), 0U);
  chase();
  EXPECT_EQ(bytes_allocated_by(chase), 0U);
}

}  // namespace
}  // namespace sidestep::sim
