#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/config/maps/small_maps.hpp"
#include "tests/config/terrain/written_world.hpp"

namespace sidestep::test {
namespace {

/// One row of five cells of 16 pixels.
std::string isometric_row(const std::string& body) {
  return tmx(body, "orientation='isometric' width='5' height='1' tilewidth='32' tileheight='16'");
}

std::string storey(int offset, const std::string& csv, const std::string& pairs = "") {
  return fmt::format("<layer offsety='{}'>{}<data encoding='csv'>{}</data></layer>", offset,
                     listed_properties(pairs), csv);
}

/// Each cell's height; then a ramp's heading and rise, or '#' for a wall.
std::string floors_of(const config::MapFile& file) {
  const sim::TileMap& map = *file.levels[0].map;
  std::string text;
  for (const sim::TileKindId id : map.cells) {
    const sim::TileKind& kind = map.kinds[id];
    text +=
        fmt::format("{}{}{}", text.empty() ? "" : " ", kind.floor_height, kind.solid ? "#" : "");
    if (kind.ramp.rise == 0) continue;
    text += fmt::format("{}{}", "NSEW"[static_cast<int>(kind.ramp.heading)], kind.ramp.rise);
  }
  return text;
}

TEST(Heights, ComeFromStackedLayersCountedFromTheLowest) {
  const std::string map =
      isometric_row(listed_tiles({""}) + storey(8, "1,1,1,1,0") + "<group offsety='-8'>" +
                    storey(-16, "0,0,1,0,0") + storey(0, "0,1,1,0,0") + "</group>" +
                    storey(0, "0,0,0,1,0", "height=5"));
  const auto file = written_world("", map);
  EXPECT_EQ(file.game.kind, sim::WorldKind::kIsometric);
  EXPECT_EQ(floors_of(file), "0 16 32 5 0");
  EXPECT_EQ(floors_of(written_world("kind = 'top-down'", map)), "0 0 0 0 0");
}

TEST(Heights, ATilesHeightAddsToItsLayersAndDecorationLeavesItAlone) {
  const auto file =
      written_world("", isometric_row(listed_tiles({"height=6", "height=-4 water=true", "weed:"}) +
                                      storey(0, "1,2,2,1,0") + storey(0, "3,3,0,0,0") +
                                      storey(-16, "0,0,1,0,2")));
  EXPECT_EQ(floors_of(file), "6 -4 22 6 12");
  EXPECT_TRUE(file.levels[0].map->kind_at({1, 0}).water);
  EXPECT_FALSE(file.levels[0].map->kind_at({2, 0}).water);
}

TEST(Heights, WhatIsSolidIsAWallUnlessItHasAHeight) {
  const auto file =
      written_world("", isometric_row(listed_tiles({"solid=true", "solid=true height=10"}) +
                                      storey(0, "1,2,0,0,0") + storey(-16, "0,0,1,2,0") +
                                      storey(0, "0,0,0,0,1", "height=7")));
  EXPECT_EQ(floors_of(file), "0# 10 16# 26 7");
}

TEST(Heights, RampsJoinTheFloorsAtTheirEndsUnlessTheyStateARise) {
  const std::string tiles =
      listed_tiles({"height=31", "ramp=east", "ramp=north", "ramp=west ramp_rise=3 height=1"});
  const auto floors = [&](const std::string& csv) {
    return floors_of(written_world("", isometric_row(tiles + storey(0, csv))));
  };
  EXPECT_EQ(floors("0,2,2,2,1"), "0 0E10 10E10 20E11 31");
  EXPECT_EQ(floors("1,2147483651,0,4,0"), "31 0W31 0 1W3 0") << "a mirrored north is west";
  const auto astray = written_world("", isometric_row(tiles + storey(0, "1,2,0,0,0")));
  EXPECT_THAT(warnings_of(astray), testing::HasSubstr("cell 1,0 leads to no higher floor"));
  EXPECT_EQ(floors_of(astray), "31 31E8 0 0 0");
}

TEST(Heights, EntitiesStandOnTheFloorOrOnTheirLayer) {
  const auto gem = [](int x, const std::string& pairs) {
    return fmt::format("<object type='gem' x='{}' y='8'>{}</object>", x, listed_properties(pairs));
  };
  const auto file = written_world(
      "kinds.gem.size = [4, 4]",
      isometric_row(listed_tiles({"height=20"}) + storey(0, "0,1,0,0,0") +
                    object_layer("L", gem(8, "") + gem(24, "") + gem(24, "elevation=3")) +
                    "<objectgroup offsety='-10'>" + gem(8, "") + gem(24, "") + "</objectgroup>"));
  std::vector<std::int64_t> elevations;
  elevations.reserve(file.game.placements.size());
  for (const sim::Placement& one : file.game.placements) {
    elevations.push_back(one.at.elevation.floor());
  }
  EXPECT_THAT(elevations, testing::ElementsAre(0, 20, 23, 10, 20));
}

TEST(Heights, ASquareMapMayHaveThemFromItsSettings) {
  const auto file = written_world(
      "kind = 'isometric'\ntiles.hill.height = 9",
      tmx(listed_tiles({"hill:"}) + tile_layer("L", "0,1,0,0"), "width='4' height='1'"));
  EXPECT_EQ(floors_of(file), "0 9 0 0");
}

TEST(Heights, OfALayerHaveALimit) {
  EXPECT_THAT(written_fault("", isometric_row(storey(0, "0,0,0,0,0", "height=1e9"))),
              testing::HasSubstr("more than 100000 pixels high"));
}

}  // namespace
}  // namespace sidestep::test
