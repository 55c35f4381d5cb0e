#include <gtest/gtest.h>

#include "sim/players/steer.hpp"
#include "tests/sim/characters/yard.hpp"
#include "tests/sim/stage.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kLipped{.size = {24, 24}, .lips = Lips::all(8), .speed = Fixed::from_pixels(4)};
constexpr int kFarWall = 13 * 32;

TileMap hall_with_recess() {
  TileMap map = drawn_map({"##############",  //
                           "####.#########",  //
                           "#............#",  //
                           "#............#",  //
                           "##############"});
  map.spawns = {{48, 80}};
  return map;
}

Box end_of_run(WorldKind kind, Stick stick, Fixed speed, Fixed acceleration = {}) {
  Game game = game_with({hall_with_recess()});
  game.kind = kind;
  game.entity_kinds[kPlayerKind].spec = kLipped;
  game.entity_kinds[kPlayerKind].spec.speed = speed;
  game.entity_kinds[kPlayerKind].tuning = Tuning{.acceleration = acceleration};
  test::Yard yard{game};
  yard.play(static_cast<int>(600 * Fixed::kOne / speed.raw), {.stick = stick});
  return yard.box();
}

TEST(SteeredLips, APlayerWithin25DegreesOfAnAxisRunsPastARecess) {
  for (const WorldKind kind : {WorldKind::kTopDown, WorldKind::kIsometric}) {
    for (const Stick stick : {Stick{125, -22}, Stick{121, -37}, Stick{115, -54}}) {
      for (const double speed : {0.9, 2.2, 4.0, 9.0}) {
        EXPECT_EQ(end_of_run(kind, stick, Fixed::from_decimal(speed)).right, kFarWall)
            << stick.y << " at " << speed;
      }
    }
  }
}

TEST(SteeredLips, TheStickDecidesAndNotTheVelocityThatAWallHasLeft) {
  const Fixed acceleration = Fixed::from_decimal(0.5);
  EXPECT_EQ(end_of_run(WorldKind::kTopDown, {121, -37}, kLipped.speed, acceleration).right,
            kFarWall);
  for (const Fixed rate : {Fixed{}, acceleration}) {
    EXPECT_EQ(end_of_run(WorldKind::kTopDown, {90, -90}, kLipped.speed, rate).top, 32);
  }
}

TEST(SteeredLips, SteeringAndWalksHaveThemAndAPlainSlideDoesNot) {
  const auto end_of = [](auto move) {
    Stage stage{hall_with_recess()};
    const EntityId id = stage.spawn(kLipped, {36, 64});
    for (int tick = 0; tick < 150; ++tick) move(stage.world, id);
    return stage[id].box().right;
  };
  EXPECT_EQ(end_of([](World& world, EntityId id) { steer(world, id, {121, -37}, kLipped.speed); }),
            kFarWall);
  EXPECT_EQ(end_of([](World& world, EntityId id) {
              world.step(id, Course::towards(position_of({10'000, -3'000})));
            }),
            kFarWall);
  EXPECT_EQ(end_of([](World& world, EntityId id) { world.slide(id, pixels(4, -1)); }), 160);
}

TEST(SteeredLips, EaseAMoverRoundADoorpostEitherWay) {
  for (const bool edge_slide : {true, false}) {
    Stage stage{drawn_map({".#.", "...", ".#."})};
    EntitySpec spec = kLipped;
    spec.edge_slide = edge_slide;
    const EntityId id = stage.spawn(spec, {6, 28});
    for (int tick = 0; tick < 3; ++tick) steer(stage.world, id, {121, -37}, spec.speed);
    EXPECT_GT(stage.at(id).x, 8) << edge_slide;
  }
}

}  // namespace
}  // namespace sidestep::sim
