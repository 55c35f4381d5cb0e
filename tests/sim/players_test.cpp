#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "sim/players/steer.hpp"
#include "tests/sim/scene.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kPlayer{.size = {24, 24}};

TEST(Steering, TheStickSetsTheVelocityAndTheFacing) {
  struct Case {
    Stick stick;
    Point end;
    Facing facing;
  };
  const Case cases[] = {
      {{127, 0}, {100, 0}, Facing::kEast},
      {{0, -127}, {0, -100}, Facing::kNorth},
      {{-64, 0}, {-50, 0}, Facing::kWest},
      {{127, 127}, {70, 70}, Facing::kSouthEast},
      {{-90, 90}, {-70, 70}, Facing::kSouthWest},
      {{-30, -40}, {-23, -31}, Facing::kNorthWest},
      {{123, 32}, {100, 0}, Facing::kEast},
      {{-32, 123}, {0, 100}, Facing::kSouth},
      {{122, -36}, {95, -28}, Facing::kEast},
      {{INT32_MAX, INT32_MIN}, {70, -70}, Facing::kNorthEast},
      {{0, 0}, {0, 0}, Facing::kSouth},
  };
  for (const auto& [stick, end, facing] : cases) {
    Scene scene{open_map(), kPlayer, {0, 0}};
    for (int tick = 0; tick < 25; ++tick)
      steer(scene.world, scene.mover, stick, Fixed::from_pixels(4));
    EXPECT_EQ(scene.at(), end) << stick.x << ", " << stick.y;
    EXPECT_EQ(scene.world.find(scene.mover)->motion.facing, facing) << stick.x << ", " << stick.y;
  }
}

TEST(Steering, NoStickIsFasterThanTheSpeed) {
  World world = world_of(open_map());
  const EntityId id = world.spawn(kPlayer, {});
  for (int x = -127; x <= 127; x += 2) {
    for (int y = -127; y <= 127; y += 2) {
      world.set_motion(id, {});
      steer(world, id, {x, y}, Fixed{60'000});
      const Offset gone = world.find(id)->motion.remainder;
      ASSERT_LE(std::hypot(gone.x.raw, gone.y.raw), 60'000) << x << ", " << y;
    }
  }
}

TEST(Steering, ADiagonalDoesNotWobble) {
  Scene scene{open_map(), kPlayer, {0, 0}};
  scene.slide({Fixed::from_decimal(0.9), Fixed::from_decimal(0.3)});
  for (int tick = 0; tick < 50; ++tick) {
    steer(scene.world, scene.mover, {127, -127}, Fixed::from_decimal(2.2));
    ASSERT_EQ(scene.at().x, -scene.at().y) << "tick " << tick;
  }
  EXPECT_GT(scene.at().x, 70);
}

TEST(Steering, ADiagonalKeepsItsPaceAlongAWall) {
  Scene scene{drawn_map({"............"}), kPlayer, {0, 8}};
  for (int tick = 0; tick < 100; ++tick)
    steer(scene.world, scene.mover, {127, 127}, Fixed::from_pixels(4));
  EXPECT_EQ(scene.at(), (Point{282, 8}));
}

TEST(Steering, ASlightlyCrookedStickStillUsesTheLips) {
  Scene scene{drawn_map({".#.", "...", ".#."}), {.size = {24, 24}, .lips = Lips::all(8)}, {0, 26}};
  for (int tick = 0; tick < 20; ++tick)
    steer(scene.world, scene.mover, {125, -20}, Fixed::from_pixels(4));
  EXPECT_GT(scene.at().x, 64);
}

/// Spawns until there is no room, or `most` are in. Each must have had its place to itself.
std::vector<Box> fill_with_players(World& world, int most, Size size = kPlayer.size) {
  std::vector<Box> boxes;
  while (std::ssize(boxes) < most) {
    const std::optional<Position> place = world.find_free_place(size);
    if (!place) break;
    const EntityId id = world.spawn({.size = size}, position_of({-5000, -5000}));
    EXPECT_EQ(world.jump_to(id, *place).outcome, Outcome::kDone);
    boxes.push_back(world.find(id)->box());
  }
  return boxes;
}

TEST(FreePlaces, SpawnPointsComeFirstAndThenTheirOwnSideOfTheWall) {
  TileMap map = drawn_map({"....#......", "....#......", "....#......"});
  map.spawns = {{100, 20}, {110, 70}};
  World world = world_of(map);
  const std::vector<Box> boxes = fill_with_players(world, 9);
  ASSERT_EQ(boxes.size(), 9U);
  EXPECT_EQ((std::set{boxes[0].left, boxes[1].left}), (std::set{88, 98}));
  for (const Box& box : boxes) EXPECT_LE(box.right, 128);
}

TEST(FreePlaces, ASpawnPointInAWallGivesAPlaceBesideIt) {
  TileMap map = open_map({{2, 2}});
  map.spawns = {{80, 80}};
  World world = world_of(map);
  const Point at = pixel_of(world.find_free_place(kPlayer.size).value());
  EXPECT_EQ(std::abs(at.x - 68) + std::abs(at.y - 68), 32);
}

TEST(FreePlaces, PocketsComeLastAndTriggersNever) {
  World world = world_of(drawn_map({".#......", "##..v..."}, {{'v', {.behaviour = Redirect{}}}}));
  const std::vector<Box> boxes = fill_with_players(world, 100);
  ASSERT_EQ(boxes.size(), 12U);
  EXPECT_EQ(boxes.back(), box_at({4, 4}, kPlayer.size));
  for (const Box& box : boxes) EXPECT_FALSE(overlaps(box, box_of({4, 1}, {32, 32})));
}

TEST(FreePlaces, SuitTheBodysSize) {
  const TileMap map = drawn_map({"#...", "..#.", "...#"});
  for (const auto& [side, count] : {std::pair{64, 1U}, {65, 0U}, {16, 36U}, {0, 0U}}) {
    World world = world_of(map);
    EXPECT_EQ(fill_with_players(world, 100, {side, side}).size(), count) << side;
  }
}

TEST(FreePlaces, ThousandsFindRoomAmongMovingPlayers) {
  Random random{7};
  TileMap map = drawn_map(std::vector(128, std::string(128, '.')));
  for (TileKindId& cell : map.cells) cell = random.below(10) == 0 ? kWall : 0;
  World world = world_of(map);
  for (int wave = 0; wave < 10; ++wave) {
    ASSERT_EQ(fill_with_players(world, 500).size(), 500U);
    for (const Entity& player : world.entities()) {
      world.slide(player.id, pixels(random.between(-20, 20), random.between(-20, 20)));
    }
  }
}

}  // namespace
}  // namespace sidestep::sim
