#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/config/maps/small_maps.hpp"

namespace sidestep::test {
namespace {

config::Level level_with(const std::string& objects, const std::string& tilesets = "",
                         const std::string& attributes = "width='8' height='8'") {
  return load({tmx(tilesets + object_layer("walls", objects), attributes)}).levels[0];
}

/// One tile, whose solid part is the 2 by 1 pixels at its top-left.
std::string notched_tileset(const std::string& attributes, const std::string& inside = "") {
  return "<tileset firstgid='1' " + attributes + ">" + inside +
         "<tile id='0'><objectgroup><object width='2' height='1'/></objectgroup></tile></tileset>";
}

TEST(MapShapes, AreExactToThePixel) {
  const std::pair<const char*, const char*> cases[] = {
      {"<object x='0.6' y='1' width='4' height='2'/>", "....../.####./.####./......"},
      {"<object x='3' y='0' width='4' height='2' rotation='90'/>", ".##.../.##.../.##.../.##..."},
      {"<object width='6' height='4'><ellipse/></object>", ".####./######/######/.####."},
      {"<object width='6' height='4'><capsule/></object>", ".####./######/######/.####."},
      {"<object x='1'><polygon points='0,0 5,0 5,4 4,4 4,1 1,1 1,4 0,4'/></object>",
       ".#####/.#...#/.#...#/.#...#"},
      {"<object x='1' y='1'><polyline points='0,0 3,0 3,2'/></object>",
       "....../.####./....#./......"},
      {"<object><polyline points='0,0 3,3'/></object>", "##..../.##.../..#.../......"},
      {"<object x='2' height='3'/>", "..#.../..#.../..#.../......"},
      {"<object x='2.1' width='0.2' height='3'/>", "..#.../..#.../..#.../......"},
      {"<object x='-3' y='-3' width='5' height='4'/>", "##..../....../....../......"}};
  for (const auto& [object, picture] : cases) {
    EXPECT_EQ(pixel_picture(level_with(object), {0, 0, 6, 4}), picture) << object;
  }
}

TEST(MapShapes, TurnedFiguresHoldThePixelsWhoseCentresTheyHold) {
  for (unsigned seed = 0; seed < 90; ++seed) {
    std::mt19937 random{seed};
    const auto any = [&](int most) {
      return static_cast<double>(random() % (most * 64)) / 64 + 0.003;
    };
    const double x = any(32), y = any(32), w = 3 + any(30), h = 3 + any(30), degrees = any(360);
    const std::string form = std::array{"<rectangle/>", "<ellipse/>", "<capsule/>"}[seed % 3];
    const config::Level level = level_with(
        fmt::format("<object x='{}' y='{}' width='{}' height='{}' rotation='{}'>{}</object>", x, y,
                    w, h, degrees, form));
    const double cos = std::cos(degrees * std::numbers::pi / 180),
                 sin = std::sin(degrees * std::numbers::pi / 180);
    for (int pixel = 0; pixel < 32 * 32; ++pixel) {
      const int column = pixel % 32, row = pixel / 32;
      const double u = std::abs((column + 0.5 - x) * cos + (row + 0.5 - y) * sin - w / 2);
      const double v = std::abs((row + 0.5 - y) * cos - (column + 0.5 - x) * sin - h / 2);
      const double radius = std::min(w, h) / 2;
      const double outside = std::array{
          std::max(u - w / 2, v - h / 2), std::hypot(2 * u / w, 2 * v / h) - 1,
          std::hypot(std::max(u - w / 2 + radius, 0.0), std::max(v - h / 2 + radius, 0.0)) -
              radius}[seed % 3];
      if (std::abs(outside) < 1e-4) continue;
      ASSERT_EQ(level.map->hits_wall({column, row, column + 1, row + 1}), outside < 0)
          << "seed " << seed << " at " << column << ',' << row;
    }
    for (const sim::Shape& shape : level.map->shapes)
      EXPECT_LT(shape.count({0, 0, 4, 4}), 16) << seed;
  }
}

TEST(MapShapes, NotEvenADiagonalStepGetsThroughALine) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random{seed};
    const auto any = [&] { return 2 + static_cast<double>(random() % 112) / 4.1; };
    const auto pick = [&] { return seed % 2 ? std::floor(any()) : any(); };
    std::string points = fmt::format("{},0", pick());
    for (int i = 0; i < 3; ++i) points += fmt::format(" {},{}", pick(), pick());
    points += fmt::format(" {},32", pick());
    const config::Level level = level_with("<object><polyline points='" + points + "'/></object>");
    std::vector<bool> seen(32 * 32);
    for (std::vector<sim::Point> open{{0, 0}}; !open.empty();) {
      const auto [x, y] = open.back();
      open.pop_back();
      if (level.map->hits_wall({x, y, x + 1, y + 1}) || seen[y * 32 + x]) continue;
      seen[y * 32 + x] = true;
      for (int i = 0; i < 9; ++i) open.push_back({x + i % 3 - 1, y + i / 3 - 1});
    }
    EXPECT_TRUE(seen[31 * 32]) << points;
    EXPECT_FALSE(seen[31]) << "seed " << seed << ": " << points;
  }
}

TEST(TileShapes, FlipSwapFirstAndThenMirror) {
  const char* extents[] = {"0,0,2,1", "0,0,1,2", "0,3,2,4", "0,2,1,4",
                           "2,0,4,1", "3,0,4,2", "2,3,4,4", "3,2,4,4"};
  for (std::uint32_t flips = 0; flips < 8; ++flips) {
    const auto file = load({tmx(notched_tileset("tilewidth='4' tileheight='4'") +
                                    tile_layer("walls", std::to_string(flips << 29 | 1)),
                                "width='1' height='1'")});
    EXPECT_EQ(solid_extent(file.levels[0]), std::string{extents[flips]} + " filled") << flips;
  }
}

TEST(TileShapes, ALargeTileStandsOnItsCellsBottomLeft) {
  const std::string tall = "tilewidth='4' tileheight='8'";
  const std::pair<std::string, const char*> cases[] = {
      {notched_tileset(tall), "4,4,6,5 filled"},
      {notched_tileset(tall, "<tileoffset x='-3' y='1'/>"), "1,5,3,6 filled"},
      {notched_tileset("tilewidth='2' tileheight='2' tilerendersize='grid'"), "4,8,8,10 filled"},
      {"<tileset firstgid='1' tilewidth='99' tileheight='99'><tile id='0'><image width='9' "
       "height='10'/>"
       "<objectgroup><object width='9' height='1'/></objectgroup></tile></tileset>",
       "4,2,13,3 filled"}};
  for (const auto& [tileset, extent] : cases) {
    const auto file = load({tmx(tileset + tile_layer("walls", "0,0,0,0, 0,0,0,0, 0,1,0,0"))});
    EXPECT_EQ(solid_extent(file.levels[0]), extent);
    EXPECT_EQ(solid_tiles(file.levels[0]), "1,2");
  }
}

TEST(TileObjects, FollowTheirTilesetsAlignment) {
  const std::pair<const char*, const char*> cases[] = {
      {"unspecified", "16,12,24,16"}, {"topleft", "16,16,24,20"},    {"top", "12,16,20,20"},
      {"topright", "8,16,16,20"},     {"left", "16,14,24,18"},       {"center", "12,14,20,18"},
      {"right", "8,14,16,18"},        {"bottomleft", "16,12,24,16"}, {"bottom", "12,12,20,16"},
      {"bottomright", "8,12,16,16"}};
  for (const auto& [alignment, extent] : cases) {
    const config::Level level =
        level_with("<object gid='1' x='16' y='16' width='8' height='4'/>",
                   fmt::format("<tileset firstgid='1' objectalignment='{}'/>", alignment));
    EXPECT_EQ(solid_extent(level), std::string{extent} + " filled") << alignment;
  }
}

TEST(TileObjects, ScaleFlipAndTurnTheirTilesShapes) {
  const std::pair<const char*, const char*> cases[] = {
      {"gid='1'", "16,12,18,13 filled"},
      {"gid='1' width='8' height='12'", "16,4,20,7 filled"},
      {"gid='2147483649' width='8' height='4'", "20,12,24,13 filled"},
      {"gid='1' rotation='90'", "19,16,20,18 filled"}};
  for (const auto& [attributes, extent] : cases) {
    EXPECT_EQ(solid_extent(level_with(fmt::format("<object x='16' y='16' {}/>", attributes),
                                      notched_tileset("tilewidth='4' tileheight='4'"))),
              extent)
        << attributes;
  }
}

const std::string kIsometric =
    "orientation='isometric' tilewidth='16' tileheight='8' width='3' height='3'";

TEST(IsometricMaps, ObjectsCountInTileHeightsAndOffsetsMoveNothing) {
  const auto file =
      load({tmx("<group offsety='-8'>" +
                    object_layer("walls", "<object x='16' y='8' width='8' height='8'/>") +
                    tile_layer("walls", "1,0,0, 0,0,0, 0,0,0") + "</group>",
                kIsometric)});
  EXPECT_EQ(file.orientation, config::Orientation::kIsometric);
  EXPECT_EQ(file.tile, (sim::Size{16, 8}));
  EXPECT_EQ(file.levels[0].map->tile, (sim::Size{8, 8}));
  EXPECT_EQ(cell_picture(file.levels[0]), "#../..#/...");
}

TEST(IsometricMaps, ATileObjectStandsOnItsBottomCentre) {
  EXPECT_EQ(cell_picture(level_with("<object gid='1' x='16' y='16' width='16' height='40'/>",
                                    "<tileset firstgid='1'/>", kIsometric)),
            ".../.#./...");
}

TEST(IsometricMaps, TileShapesAreTakenBackToTheGround) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "<object y='16'><polygon points='8,0 16,4 12,6 4,2'/></object>"},
      {"<grid orientation='isometric' width='16' height='8'/>", "<object width='8' height='4'/>"}};
  for (const auto& [grid, shape] : cases) {
    const auto file =
        load({tmx(fmt::format("<tileset firstgid='1' tilewidth='16' tileheight='24'>{}<tile id='0'>"
                              "<objectgroup>{}</objectgroup></tile></tileset>",
                              grid, shape) +
                      tile_layer("L", "0,0,0, 0,1,0, 0,0,0"),
                  kIsometric)});
    EXPECT_EQ(solid_extent(file.levels[0]), "8,8,16,12 filled") << shape;
  }
}

}  // namespace
}  // namespace sidestep::test
