#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/sim/scene.hpp"

namespace sidestep::sim {
namespace {

const EntitySpec kWalker{.size = {12, 12}};

double radians(int degrees) { return degrees * std::numbers::pi / 180; }

/// A wall through the middle of a 384-pixel map. `inward` is the angle of the way into it.
TileMap slanted_wall(int inward, double shift = 0) {
  const double x = std::cos(radians(inward));
  const double y = std::sin(radians(inward));
  return carved_map({16, 16}, 24, [=](Point pixel) {
    return (pixel.x - 191.5) * x + (pixel.y - 191.5) * y > shift;
  });
}

/// Starts just off `slanted_wall(inward)`, and returns how far along it the ticks take the body.
double travel_along(const TileMap& map, int inward, const EntitySpec& spec, Offset by, int ticks) {
  const double x = std::cos(radians(inward));
  const double y = std::sin(radians(inward));
  const Point start{static_cast<int>(186 - 11 * x), static_cast<int>(186 - 11 * y)};
  World world = world_of(map);
  const EntityId id = world.spawn(spec, position_of(start));
  for (int tick = 0; tick < ticks; ++tick) {
    world.slide(id, by);
    EXPECT_FALSE(map.hits_wall(world.find(id)->box()));
  }
  const Point end = pixel_of(world.find(id)->position);
  return (end.y - start.y) * x - (end.x - start.x) * y;
}

Offset heading_at(int degrees, double speed) {
  return {Fixed::from_decimal(speed * std::cos(radians(degrees))),
          Fixed::from_decimal(speed * std::sin(radians(degrees)))};
}

TEST(Shapes, CollideToThePixel) {
  const TileMap map = carved_map({32, 32}, 3, [](Point pixel) { return pixel == Point{50, 45}; });
  const EntitySpec blunt{.size = {12, 12}, .slope_limit = 0};
  for (int y = 30; y < 50; ++y) {
    Scene scene{map, blunt, {0, y}};
    scene.slide(pixels(80, 0));
    const bool hits = y > 33 && y <= 45;
    EXPECT_EQ(scene.at(), (Point{hits ? 38 : 80, y}));
    EXPECT_EQ(scene.notices("bumped").size(), hits ? 1U : 0U);
  }
}

TEST(Shapes, ABodySlidesAlongAWallAtAnyAngle) {
  for (int inward = 0; inward < 360; inward += 9) {
    // At 45 degrees, the shift puts the corners of whole tiles on the wall's face.
    const TileMap map = slanted_wall(inward, inward % 2 == 0 ? 0 : 0.3);
    for (int heading = 0; heading < 360; heading += 15) {
      const int off_square = (heading - inward + 540) % 360 - 180;
      if (std::abs(off_square) < 22 || std::abs(off_square) > 90) continue;
      for (const double speed : {0.75, 1.5, 4.0}) {
        const int ticks = static_cast<int>(80 / speed);
        const double ideal = 80 * std::sin(radians(off_square));
        const double actual = travel_along(map, inward, kWalker, heading_at(heading, speed), ticks);
        EXPECT_GT(actual / ideal, 0.4)
            << "wall " << inward << ", heading " << heading << ", speed " << speed;
        EXPECT_LT(std::abs(actual), 80 * 1.5) << "wall " << inward << ", heading " << heading;
      }
    }
  }
}

TEST(Shapes, AStraightSlideKeepsItsPaceAlongAGentleSlope) {
  Scene scene{carved_map({16, 16}, 24, [](Point pixel) { return pixel.x + pixel.y >= 384; }),
              kWalker,
              {101, 260}};
  for (int tick = 0; tick < 30; ++tick) {
    ASSERT_EQ(scene.world.slide(scene.mover, pixels(4, 0)), (MoveResult{Outcome::kDone, 4}));
  }
  EXPECT_EQ(scene.at(), (Point{221, 140}));
  EXPECT_TRUE(scene.notices("bumped").empty());
}

TEST(Shapes, ASlopePastTheLimitIsAWall) {
  const TileMap map = slanted_wall(20);
  EXPECT_GT(std::abs(travel_along(map, 20, kWalker, pixels(4, 0), 20)), 40);
  EXPECT_LT(std::abs(travel_along(map, 20, {.size = {12, 12}, .slope_limit = 1}, pixels(4, 0), 20)),
            3);
}

TEST(Shapes, ABodyComesToRestInACorner) {
  const TileMap funnel = carved_map({16, 16}, 24, [](Point pixel) {
    return pixel.x + std::abs(pixel.y - 192) * (pixel.y < 192 ? 1 : 2) > 300;
  });
  for (int heading = -30; heading <= 30; heading += 5) {
    Scene scene{funnel, kWalker, {200, 180}};
    scene.slide(heading_at(heading, 3), 200);
    const Point rest = scene.at();
    for (int tick = 0; tick < 20; ++tick) {
      scene.slide(heading_at(heading, 3));
      ASSERT_EQ(scene.at(), rest) << "heading " << heading;
    }
  }
}

TEST(Shapes, ABodySlipsRoundACircleAndAlongAThinLine) {
  const auto circle = [](Point pixel) { return std::hypot(pixel.x - 191.5, pixel.y - 191.5) < 50; };
  const auto line = [](Point pixel) { return pixel.x < 220 && pixel.x + pixel.y == 350; };
  for (const TileMap& map : {carved_map({16, 16}, 24, circle), carved_map({16, 16}, 24, line)}) {
    Scene scene{map, kWalker, {100, 165}};
    scene.slide(pixels(3, 0), 70);
    EXPECT_GT(scene.at().x, 280);
    EXPECT_LE(scene.at().y, 130);
  }
}

TEST(Shapes, WholeTilesAwayFromShapesStaySquare) {
  TileMap map = carved_map({32, 32}, 8, [](Point pixel) { return pixel == Point{200, 200}; });
  map.cells[map.index_of({2, 1})] = kWall;
  Scene scene{map, kWalker, {40, 21}};
  scene.slide(pixels(4, 0), 10);
  EXPECT_EQ(scene.at(), (Point{52, 21}));
}

}  // namespace
}  // namespace sidestep::sim
