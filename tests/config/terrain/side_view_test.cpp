#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/config/maps/small_maps.hpp"
#include "tests/config/terrain/written_world.hpp"

namespace sidestep::test {
namespace {

/// 4 by 3 cells of 4 pixels.
config::MapFile side_view(const std::string& body, const std::string& toml = "") {
  return written_world("kind = 'side-view'\n" + toml, tmx(body));
}

/// '#' solid, 'H' ladder, '~' water, and a digit for a one-way top.
std::string side_picture(const config::MapFile& file) {
  const sim::TileMap& map = *file.levels[0].map;
  std::string picture;
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    if (i > 0 && i % map.columns == 0) picture += '/';
    const sim::TileKind& kind = map.kinds[map.cells[i]];
    const char open = kind.ladder ? 'H' : kind.water ? '~' : '.';
    picture += kind.solid ? '#' : kind.one_way_top ? char('0' + *kind.one_way_top) : open;
  }
  return picture;
}

const sim::Platform& platform_of(const config::MapFile& file, std::size_t placement) {
  return file.game.entity_kinds[file.game.placements.at(placement).kind]
      .ready_made.platform.value();
}

TEST(SideViewMaps, LaddersWaterAndOneWayTilesGoByPropertyClassOrLayer) {
  const std::string body =
      listed_tiles(
          {"", "ladder=true", "Ladder:", "water=yes", "one_way=1", "Ladder:ladder=false"}) +
      tile_layer("Walls", "1,2,3,4, 5,6,0,0, 0,0,0,0") +
      tile_layer("Ladders", "0,0,0,0, 0,0,1,0, 0,0,0,0") +
      tile_layer("Lake", "0,0,0,0, 0,0,0,1, 0,0,0,0", listed_properties("water=true")) +
      tile_layer("Platforms", "0,0,0,0, 0,0,0,0, 1,0,0,0") +
      object_layer("L", "<object type='water' x='8' y='8' width='8' height='4'/>");
  EXPECT_EQ(side_picture(side_view(body)), "#HH~/0#H~/0.~~");
  EXPECT_EQ(side_picture(side_view(body, "solid = ['layer:Platforms']")), ".HH~/0.H~/#.~~");
  EXPECT_EQ(side_picture(written_world("", tmx(body))), "####/.#.~/....") << "top-down";
}

TEST(SideViewMaps, OneWayTopsLieWhereTheyAreDrawn) {
  const auto file =
      side_view(object_layer("collision",
                             "<object type='platform' y='1'><polyline points='0,0 8,0'/></object>"
                             "<object type='platform' x='7' y='7' width='8' height='9'/>"
                             "<object type='platform' x='0' y='10' width='1' height='1'/>"));
  EXPECT_EQ(side_picture(file), "11../..33/2...");
  EXPECT_THAT(warnings_of(file), testing::Not(testing::HasSubstr("moved")));
}

TEST(SideViewMaps, ASolidTileKeepsItsGripUnderDecoration) {
  const auto file = side_view(listed_tiles({"grip=0.25", "moss:"}) +
                              tile_layer("Walls", "1,0,0,0, 0,0,0,0, 0,0,0,0") +
                              tile_layer("Moss", "2,2,0,0, 0,0,0,0, 0,0,0,0"));
  EXPECT_EQ(file.levels[0].map->kind_at({0, 0}).grip, sim::Fixed::from_decimal(0.25));
  EXPECT_EQ(file.levels[0].map->kind_at({1, 0}).grip, sim::kUsualGrip);
}

TEST(SideViewMaps, ARampIsASlopeThatFlipsWithItsTile) {
  const auto file = side_view(listed_tiles({"ramp=east ramp_rise=2", "ramp=east height=2"}) +
                              tile_layer("L", "1,2,2147483650,0, 0,0,0,0, 0,0,0,0"));
  EXPECT_EQ(pixel_picture(file.levels[0], {0, 0, 12, 4}),
            ".......##.../.....######./...#########/.###########");
}

TEST(SideViewMaps, ARampThatClimbsNorthIsAWarning) {
  const auto file =
      side_view(listed_tiles({"ramp=north"}) + tile_layer("L", "1,0,0,0, 0,0,0,0, 0,0,0,0"));
  EXPECT_THAT(warnings_of(file), testing::HasSubstr("climbs east or west"));
}

TEST(SideViewMaps, SpawnPointsAndWalkersStandOnTheGround) {
  const auto file =
      side_view(listed_tiles({""}) + tile_layer("Walls", "0,0,0,0, 0,0,0,0, 1,1,1,1") +
                    object_layer("L",
                                 "<object type='spawn' x='2' y='8'/>"
                                 "<object type='ogre' x='8' y='4' width='4' height='4'/>"),
                "kinds.ogre = {size = [4, 7], health = 5}");
  EXPECT_THAT(file.levels[0].map->spawns, testing::ElementsAre(sim::Point{2, 6}));
  EXPECT_EQ(file.game.placements.at(0).at, sim::position_of({8, 1}));
}

TEST(Platforms, TakeTheirPathsFromLinesOrFromPoints) {
  const auto lift = [](const std::string& pairs) {
    return "<object type='lift' width='4' height='2'>" + listed_properties(pairs) + "</object>";
  };
  const auto file = side_view(
      object_layer("L", lift("path=7") + lift("path=Round") + lift("path=1,2;3,4,5 speed=10") +
                            lift("") + lift("path=nowhere") +
                            "<object type='lift' x='8' y='8'><polyline points='0,0 0,-4 4,0 0,0'/>"
                            "</object>"
                            "<object id='7' x='5' y='5'><polyline points='1,0 9,0 9,-4'/></object>"
                            "<object name='round'><polygon points='0,0 4,0 4,4'/></object>"),
      "kinds.lift = {platform = true, size = [4, 2], path = [[0, -6]], path_pause_seconds = 2}");
  const sim::Fixed usual = sim::Fixed::from_decimal(0.8);
  EXPECT_EQ(platform_of(file, 0), (sim::Platform{{{8, 0}, {8, -4}}, usual, 20}));
  EXPECT_EQ(platform_of(file, 1), (sim::Platform{{{4, 0}, {4, 4}}, usual, 20, true}));
  EXPECT_EQ(platform_of(file, 2),
            (sim::Platform{{{1, 2}, {3, 4, 5}}, sim::Fixed::from_pixels(1), 20}));
  EXPECT_EQ(platform_of(file, 3), (sim::Platform{{{0, -6}}, usual, 20}));
  EXPECT_EQ(platform_of(file, 4), platform_of(file, 3));
  EXPECT_THAT(warnings_of(file), testing::HasSubstr("not 'nowhere'"));
  EXPECT_EQ(platform_of(file, 5), (sim::Platform{{{0, -4}, {4, 0}}, usual, 20, true}));
  EXPECT_EQ(file.game.placements[5].at, sim::position_of({6, 7}));
}

TEST(Platforms, NeedNoDeclaredKindButThenAPath) {
  const auto file = side_view(
      object_layer("L", "<object width='4' height='2'>" + listed_properties("platform=true") +
                            "</object>" + "<object width='4' height='2'>" +
                            listed_properties("platform=true path=4,0") + "</object>"));
  EXPECT_EQ(file.game.placements.size(), 1);
  EXPECT_THAT(platform_of(file, 0).path, testing::ElementsAre(sim::Waypoint{4, 0}));
}

TEST(Platforms, PathsHaveLimits) {
  std::string points;
  for (int i = 0; i <= 257; ++i) points += fmt::format("{},0 ", i);
  for (const std::string& line : {points, std::string{"0,0 2000000,0"}}) {
    EXPECT_THAT(written_fault("kinds.lift.platform = true",
                              tmx(object_layer("L", "<object type='lift'><polyline points='" +
                                                        line + "'/></object>"))),
                testing::HasSubstr("a path may have 256 points"));
  }
}

TEST(SideViewMaps, LdtkHasLaddersSlopesAndPlatformsToo) {
  const auto file =
      written_world("kind = 'side-view'\ntiles.hill.ramp = 'west'\nkinds.lift.platform = true", R"({
      "defaultGridSize": 4,
      "defs": {"layers": [{"uid": 1, "identifier": "Ground", "intGridValues": [
        {"value": 1, "identifier": "wall"}, {"value": 2, "identifier": "ladder"},
        {"value": 3, "identifier": "one_way"}, {"value": 4, "identifier": "hill"}]}]},
      "levels": [{"identifier": "A", "pxWid": 16, "pxHei": 8, "layerInstances": [
        {"__type": "Entities", "__gridSize": 2, "entityInstances": [
          {"__identifier": "Lift", "px": [2, 0], "__grid": [1, 0], "width": 4, "height": 2,
           "fieldInstances": [{"__identifier": "Path", "__value": [{"cx": 5, "cy": 1}]}]}]},
        {"__type": "IntGrid", "layerDefUid": 1, "__gridSize": 4, "__cWid": 4, "__cHei": 2,
         "intGridCsv": [0,0,0,0, 1,2,3,4]}]}]})");
  EXPECT_EQ(side_picture(file), "..../#H0#");
  EXPECT_TRUE(file.levels[0].map->kind_at({3, 1}).shape);
  EXPECT_THAT(platform_of(file, 0).path, testing::ElementsAre(sim::Waypoint{8, 2}));
}

}  // namespace
}  // namespace sidestep::test
