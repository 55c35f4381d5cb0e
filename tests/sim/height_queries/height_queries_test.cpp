#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "sim/queries/queries.hpp"

namespace sidestep::sim::height_queries {
namespace {

const EntitySpec kPerson{.size = {16, 16}, .kind = 1, .depth = 28, .step_height = 8, .falls = true};

/// Each digit is a floor of 8 pixels times that.
World terraces(const std::vector<std::string>& rows, const ReadyMade& second_kind = {}) {
  TileMap map{.columns = static_cast<int>(rows[0].size()), .rows = static_cast<int>(rows.size())};
  for (int digit = 1; digit <= 9; ++digit) map.kinds.push_back({.floor_height = 8 * digit});
  for (const std::string& row : rows) {
    for (const char digit : row) map.cells.push_back(static_cast<TileKindId>(digit - '0'));
  }
  Game game = game_of(std::make_shared<const TileMap>(map));
  game.kind = WorldKind::kIsometric;
  game.entity_kinds.push_back({"person", kPerson});
  game.entity_kinds.push_back({"prop", {.solid = false, .depth = 4}, second_kind});
  return World{std::make_shared<const Game>(game)};
}

TEST(HeightQueries, SightPassesOverALowFloorAndDownFromAHighOne) {
  World world = terraces({"020", "030", "430"});
  const auto sees_across = [&](int y) {
    const Entity west = *world.find(world.spawn(kPerson, position_of({8, y})));
    const Entity east = *world.find(world.spawn(kPerson, position_of({72, y})));
    EXPECT_EQ(in_sight(world, west, east), in_sight(world, east, west));
    return in_sight(world, west, east);
  };
  EXPECT_TRUE(sees_across(8));
  EXPECT_FALSE(sees_across(40));
  EXPECT_TRUE(sees_across(72));
}

TEST(HeightQueries, ARayWithElevationsPassesOverBodiesAndStopsAtCliffs) {
  World world = terraces({"0005"});
  const EntityId id = world.spawn(kPerson, position_of({40, 8}));
  const auto hit_at = [&](int z) {
    const Fixed level = Fixed::from_pixels(z);
    return cast_ray(world, {.from = {0, 16}, .to = {120, 16}, .rise = Rise{level, level}});
  };
  EXPECT_EQ(hit_at(27), (RayHit{id, {40, 16}}));
  EXPECT_EQ(hit_at(28), (RayHit{Tile{{3, 0}, 5}, {96, 16}}));
  EXPECT_EQ(hit_at(40), std::nullopt);
}

TEST(HeightQueries, APathGoesRoundACliffAndUpTheStairs) {
  World world = terraces({"0044", "0033", "0012"});
  const EntityId id = world.spawn(kPerson, position_of({8, 8}));
  world.walk(id, Course::to(position_of({104, 8})), 1, Fixed::from_pixels(4));
  for (int tick = 0; tick < 100; ++tick) {
    world.move_solids();
    world.tick();
  }
  EXPECT_EQ(pixel_of(world.find(id)->position), (Point{104, 8}));
  EXPECT_EQ(world.find(id)->position.elevation, Fixed::from_pixels(32));
}

TEST(HeightQueries, APlateIsPressedOnlyByWhatComesDownOnIt) {
  World world = terraces({"00"}, {.plate = Plate{"gate"}});
  const EntityId plate = world.spawn(Placement{.kind = 2});
  Position above;
  above.elevation = Fixed::from_pixels(20);
  world.spawn(kPerson, above);
  for (const bool pressed : {false, true}) {
    world.tick();
    EXPECT_EQ(*world.properties(plate).get("pressed").boolean(), pressed);
    for (int tick = 0; tick < 10; ++tick) world.move_solids();
  }
}

}  // namespace
}  // namespace sidestep::sim::height_queries
