#include <fmt/core.h>
#include <gtest/gtest.h>

#include "config/error.hpp"
#include "tests/config/maps/small_maps.hpp"

namespace sidestep::test {
namespace {

std::string ldtk_project(const std::string& levels) {
  return R"({"defaultGridSize": 4, "defs": {"layers": [
      {"uid": 1, "identifier": "Coarse", "gridSize": 4, "intGridValues": [{"value": 1, "identifier": "Walls"},
        {"value": 3, "identifier": "stone"}, {"value": 2, "identifier": "ladder"}, {"value": 4, "identifier": null}]},
      {"uid": 2, "identifier": "Fine", "gridSize": 2, "intGridValues": [{"value": 1, "identifier": "post"}]}]}, )" +
         levels + "}";
}

/// 14 pixels are three cells and a part of one.
std::string ldtk_level(const std::string& name, const std::string& layers) {
  return fmt::format(
      R"({{"identifier": "{}", "worldX": -1, "pxWid": 14, "pxHei": 4, "layerInstances": [{}]}})",
      name, layers);
}

std::string coarse_layer(const std::string& values, int offset = 0) {
  return fmt::format(
      R"({{"__type": "IntGrid", "__identifier": "Coarse", "__cWid": 4, "__cHei": 1, "__gridSize": 4,
      "__pxTotalOffsetX": {}, "layerDefUid": 1, "intGridCsv": [{}], "autoLayerTiles": [{{"px": [0, 0]}}]}})",
      offset, values);
}

std::string one_ldtk_level(const std::string& layers) {
  return ldtk_project(R"("levels": [)" + ldtk_level("A", layers) + "]");
}

TEST(Ldtk, ValuesAreMatchedByNameOrNumberNotByPosition) {
  const std::string project = one_ldtk_level(coarse_layer("1,2,3,4"));
  EXPECT_EQ(cell_picture(load({project}).levels[0]), "#...");
  EXPECT_EQ(cell_picture(load({project, {"intgrid:walls, STONE"}}).levels[0]), "#.#.");
  EXPECT_EQ(cell_picture(load({project, {"intgrid:4"}}).levels[0]), "...#");
  EXPECT_EQ(cell_picture(load({project, {"layer:coarse"}}).levels[0]), "####");
  EXPECT_EQ(load({project}).levels[0].map->kind_at({1, 0}).name, "ladder");
}

TEST(Ldtk, EachLayerHasItsOwnGridAndOffset) {
  const std::string project =
      one_ldtk_level(coarse_layer("1,0,0,0", 1) + R"(, {"__type": "IntGrid", "__cWid": 7,
      "__cHei": 2, "__gridSize": 2, "layerDefUid": 2, "intGridCsv": [0,0,0,0,0,0,0, 0,0,0,0,0,1,0]})");
  const auto both = load({project, {"intgrid:walls,post"}});
  EXPECT_EQ(pixel_picture(both.levels[0], {0, 1, 14, 3}), ".####........./.####.....##..");
  EXPECT_EQ(solid_tiles(both.levels[0]), "0,0 5,1");
  const auto fine = load({project, {"intgrid:post"}});
  EXPECT_EQ(fine.tile, (sim::Size{2, 2}));
  EXPECT_EQ(cell_picture(fine.levels[0]), "......./.....#.");
}

TEST(Ldtk, LevelsMayBeInWorlds) {
  const auto file = load({ldtk_project(fmt::format(
      R"("levels": [], "worlds": [{{"identifier": "Up", "levels": [{0}]}}, {{"identifier": "Down", "levels": [{0}, {1}]}}])",
      ldtk_level("Hall", coarse_layer("1,0,0,0")), ldtk_level("Cave", coarse_layer("0,0,1,0"))))});
  ASSERT_EQ(file.levels.size(), 3U);
  EXPECT_EQ(config::pick_level(file, "").name, "Hall");
  EXPECT_EQ(&config::pick_level(file, "Down/Hall"), &file.levels[1]);
  EXPECT_EQ(cell_picture(config::pick_level(file, "CAVE")), "..#.");
  try {
    config::pick_level(file, "Attic");
    FAIL();
  } catch (const config::Error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring,
                        "no level 'Attic'; it has 'Hall', 'Down/Hall', 'Cave'", error.what());
  }
}

TEST(Ldtk, LevelsMayBeInSeparateFiles) {
  const std::string project =
      ldtk_project(R"("levels": [{"identifier": "A", "pxWid": 14, "pxHei": 4,
      "layerInstances": null, "externalRelPath": "Game\\a.ldtkl"}])");
  EXPECT_EQ(
      cell_picture(load({project, {}, {{"game/A.LDTKL", ldtk_level("A", coarse_layer("0,1,0,0"))}}})
                       .levels[0]),
      ".#..");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "cannot read the level file 'Game\\a.ldtkl'",
                      refusal({project}));
}

TEST(Ldtk, EntitiesArePlacedByTheirPivots) {
  const auto file =
      load({one_ldtk_level(R"({"__type": "Entities", "__pxTotalOffsetX": 1, "entityInstances": [
      {"__identifier": "Crate", "__pivot": [0.5, 1], "px": [2, 3], "width": 4, "height": 2},
      {"__identifier": "Player", "iid": "p-1", "__pivot": [0, 0], "px": [7, 0], "width": 2, "height": 2},
      {"__identifier": "Gate", "__pivot": [0, 0], "px": [11, 0], "width": 4, "height": 4,
       "fieldInstances": [{"__identifier": "Teleport", "__value": {"entityIid": "p-1"}}]}]})"),
            {"object-type:crate"}});
  const sim::TileMap& map = *file.levels[0].map;
  EXPECT_EQ(solid_extent(file.levels[0]), "1,1,5,3 filled");
  EXPECT_EQ(map.spawns, (std::vector<sim::Point>{{9, 1}}));
  EXPECT_EQ(map.kind_at({3, 0}).behaviour, (sim::TileBehaviour{sim::Teleport{{9, 1}}}));
}

TEST(Ldtk, ACollisionLayerWithOneUnnamedValueIsSolid) {
  const auto project = [](const std::string& values) {
    return R"({"defaultGridSize": 4, "defs": {"layers": [{"uid": 1, "identifier": "Collisions",
        "intGridValues": [)" +
           values + R"(]}]}, "levels": [)" +
           ldtk_level("A", R"({"__type": "IntGrid", "__identifier": "Collisions", "__cWid": 4,
        "__cHei": 1, "__gridSize": 4, "layerDefUid": 1, "intGridCsv": [0,1,0,0]})") +
           "]}";
  };
  const auto file = load({project(R"({"value": 1, "identifier": null})")});
  EXPECT_EQ(cell_picture(file.levels[0]), ".#..");
  EXPECT_EQ(file.rules.at(0).text, "layer:Collisions");
  EXPECT_EQ(cell_picture(load({project(R"({"value": 1, "identifier": "ladder"})")}).levels[0]),
            "....");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "save the project with 0.8 or later",
                      refusal({project(R"({"identifier": "walls"})")}));
}

TEST(Ldtk, ALevelWithNoIntGridIsOpenGround) {
  EXPECT_EQ(cell_picture(load({one_ldtk_level(R"({"__type": "Tiles"})")}).levels[0]), "....");
}

}  // namespace
}  // namespace sidestep::test
