#include <gtest/gtest.h>

#include <algorithm>

#include "tests/config/maps/map_writer.hpp"
#include "tests/config/maps/small_maps.hpp"

namespace sidestep::test {
namespace {

using testing::IsSubstring;

const std::string kOneTileset = "<tileset firstgid='1'/>";
const std::string kCorner = "1,0,0,0, 0,0,0,0, 0,0,0,0";
const std::string kSquare = "<object x='4' y='4' width='4' height='4'/>";

TEST(MapForms, AllGiveTheSameWalls) {
  const std::vector<std::uint32_t> ids = scatter_walls(32);
  for (const std::string_view form : kMapForms) {
    const config::Level level = load({write_map(form, ids, 32)}).levels.at(0);
    std::vector<std::uint32_t> found;
    for (const sim::TileKindId id : level.map->cells) found.push_back(level.map->kinds[id].solid);
    EXPECT_EQ(found, ids) << form;
  }
}

TEST(TiledData, TileElementsMayBeWrittenAnyWay) {
  const std::string tiles =
      "<tile gid = '1' ></tile><!-- <tile gid='1'/> --><tile/><tile\ngid=\"2147483649\"/>";
  const auto file =
      load({tmx("<layer name='walls'><data>" + tiles + "</data></layer>", "width='3' height='1'")});
  EXPECT_EQ(cell_picture(file.levels[0]), "#.#");
}

TEST(TiledData, AllFourFlagsAreClearedAndTheMapsFirstIdIsTrusted) {
  const auto file = load({tmx("<tileset firstgid='10' source='b.tsx'/>" + kOneTileset +
                                  tile_layer("L", "4026531852,3,12,2147483648"),
                              "height='1'"),
                          {},
                          {{"b.tsx", "<tileset firstgid='1'><tile id='2'>" +
                                         property("solid", "true") + "</tile></tileset>"}}});
  EXPECT_EQ(cell_picture(file.levels[0]), "#.#.");
}

TEST(TiledData, AnInfiniteMapIsAsLargeAsItsChunks) {
  const auto file =
      load({R"({"type": "map", "infinite": true, "width": 1, "height": 1, "tilewidth": 4,
      "tileheight": 4, "layers": [{"type": "tilelayer", "name": "Walls", "startx": -2, "starty": -1, "chunks": [
        {"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 0]},
        {"x": 0, "y": 0, "width": 2, "height": 1, "data": [0, 1]}]},
        {"type": "tilelayer", "name": "Empty", "chunks": []}]})"});
  EXPECT_EQ(solid_tiles(file.levels[0]), "-2,-1 1,0");
  EXPECT_EQ(file.levels[0].map->bounds(), (sim::Box{-8, -4, 8, 4}));
  EXPECT_EQ(pixel_picture(file.levels[0], {-6, -1, -2, 0}), "##..");
}

TEST(TiledData, AnInfiniteMapGrowsToHoldItsObjects) {
  const auto file = load(
      {tmx(object_layer("walls", "<object x='-6' y='0' width='2' height='2'/>"), "infinite='1'")});
  EXPECT_EQ(solid_extent(file.levels[0]), "-6,0,-4,2 filled");
}

TEST(TiledData, ReadsJsonFromBeforeVersionOnePointTwo) {
  const std::string old =
      R"({"version": 1, "width": 3, "height": 1, "tilewidth": 4, "tileheight": 4,
    "tilesets": [{"firstgid": 1, "tileproperties": {"0": {"collides": true}, "1": {"collides": "false"},
                                                    "2": {"collides": "true"}},
                  "tiles": {"2": {"objectgroup": {"objects": [{"x": 0, "y": 0, "width": 1, "height": 4}]}}}}],
    "layers": [{"type": "tilelayer", "name": "L", "properties": {"hard": true}, "data": [1, 2, 3]}]})";
  EXPECT_EQ(cell_picture(load({old}).levels[0]), "#.+");
  EXPECT_EQ(cell_picture(load({old, {"layer-property:hard"}}).levels[0]), "##+");
}

TEST(TiledData, ReadsJsonThatOtherToolsHaveRewritten) {
  const auto file = load({R"(// Exported by a script.
    {"type": "Map", "width": 3.0, "height": "1", "tilewidth": 4, "tileheight": 4,  // One row.
     "layers": [{"type": "TileLayer", "name": "walls", "data": [1.0, 0.0, 1]}]})"});
  EXPECT_EQ(cell_picture(file.levels[0]), "#.#");
}

TEST(TiledLayers, OffsetsAddUpThroughHiddenGroups) {
  const auto file = load({tmx(kOneTileset +
                              "<group visible='0' offsetx='1.25' offsety='4'><group offsetx='0.75'>"
                              "<layer name='Collision' offsety='-1'><data encoding='csv'>" +
                              kCorner + "</data></layer></group></group>")});
  EXPECT_EQ(solid_extent(file.levels[0]), "2,3,6,7 filled");
  EXPECT_EQ(solid_tiles(file.levels[0]), "0,0");
}

TEST(TiledLayers, OffsetTilesThatFillACellMakeItPlainSolid) {
  const auto file =
      load({tmx(kOneTileset + "<group offsetx='2'>" + tile_layer("walls", "1,1,1,0") + "</group>",
                "height='1'")});
  EXPECT_EQ(cell_picture(file.levels[0]), "+##+");
  EXPECT_EQ(file.levels[0].map->shapes.size(), 2U);
  EXPECT_EQ(file.levels[0].map->kinds.size(), 4U);
}

TEST(TiledTemplates, GiveDefaultsAndUseTheirOwnTileset) {
  const std::string objects =
      "<object template='parts/rock.tj' x='0' y='4'/>"
      "<object template='parts/rock.tj' x='8' y='12' width='8'/>"
      "<object template='parts/rock.tj' x='8' y='4'>" +
      property("body", "loose") + "</object>";
  const auto file =
      load({tmx(kOneTileset + object_layer("L", objects)),
            {"object-property:body=static"},
            {{"parts/rock.tj",
              R"({"type": "template", "tileset": {"firstgid": 5, "source": "../rocks.json"},
          "object": {"gid": 6, "width": 4, "height": 4, "properties": [{"name": "body", "value": "static"}]}})"},
             {"rocks.json",
              "<tileset tilewidth='4' tileheight='4'><tile id='1'><objectgroup>"
              "<object width='2' height='4'/></objectgroup></tile></tileset>"}}});
  EXPECT_EQ(cell_picture(file.levels[0]), "+.../..../..#.");
  EXPECT_EQ(file.levels[0].solid_objects, 2);
}

TEST(SolidRules, EachSelectsItsOwn) {
  const std::string map =
      tmx("<tileset firstgid='1' tilewidth='4' tileheight='4'><tile id='1'>" +
          property("Hard", "TRUE") + "</tile><tile id='2'>" + property("Hard", "false") +
          "</tile><tile id='3' class='Boulder'><objectgroup>"
          "<object width='2' height='2'/></objectgroup></tile><tile id='4'><properties><property "
          "name='physics' type='class'>" +
          property("hard", "1") + "</property></properties></tile></tileset>" +
          tile_layer("Été", kCorner) + "<group name='Town'>" + property("firm", "true") +
          tile_layer("B", "0,2,3,4, 0,0,0,5, 0,0,0,0") +
          tile_layer("Soft", "0,0,0,0, 0,0,0,0, 0,0,0,1", property("firm", "false")) + "</group>" +
          object_layer("Things",
                       "<object class='fence-long' y='4' width='4' height='4'/>"
                       "<object type='Fence' x='4' y='4' width='4' height='4'>" +
                           property("mass", "2.0") +
                           "</object><object gid='4' y='12' width='8' height='8' x='8'/>"));
  const std::pair<const char*, const char*> cases[] = {
      {"LAYER:E\u0301TE\u0301", "#.../..../...."},
      {"layer:town/b", ".##+/...#/...."},
      {"layer:Town", ".##+/...#/...#"},
      {"tile-property:hard", ".#../..../...."},
      {"tile-property:physics.hard", "..../...#/...."},
      {"layer-property:Firm", ".##+/...#/...."},
      {"object-layer:things", "..../###./...."},
      {"object-type:FENCE", "..../##../...."},
      {"object-type:boulder", "..../..#./...."},
      {"object-property:mass=2", "..../.#../...."},
      {"tile-shapes", "...+/..#./...."}};
  for (const auto& [rule, picture] : cases) {
    EXPECT_EQ(cell_picture(load({map, {rule}}).levels[0]), picture) << rule;
  }
  EXPECT_EQ(cell_picture(load({map, {"layer:Été", "layer:Soft"}}).levels[0]), "#.../..../...#");
}

TEST(SolidRules, ConventionsAreFoundAndNamed) {
  const auto tileset = [](const std::string& inside) {
    return "<tileset firstgid='1'><tile id='0'>" + inside + "</tile></tileset>";
  };
  const std::string shapes = "<objectgroup><object width='1' height='1'/></objectgroup>";
  const std::pair<std::string, const char*> cases[] = {
      {tileset(shapes) + tile_layer("COLLISIONS", kCorner), "layer:COLLISIONS"},
      {object_layer("Solid", kSquare), "object-layer:Solid"},
      {tileset(property("collides", "true")) + tile_layer("L", kCorner), "tile-property:collides"},
      {tile_layer("L", kCorner, property("Collidable", "true")), "layer-property:collidable"},
      {object_layer("L", "<object type='collision-box' width='1' height='1'/>"),
       "object-type:collision"},
      {tileset(shapes + property("solid", "false")) + tile_layer("L", kCorner), "tile-shapes"}};
  for (const auto& [body, rule] : cases) {
    const auto file = load({tmx(body)});
    ASSERT_EQ(file.rules.size(), 1U) << rule;
    EXPECT_EQ(file.rules[0].text, rule);
    EXPECT_NE(solid_extent(file.levels[0]), "nothing") << rule;
  }
}

TEST(MapWarnings, SayWhatWasIgnoredAndWhere) {
  const std::string walls = kOneTileset + tile_layer("Walls", kCorner) + '\n';
  const std::pair<MapCase, const char*> cases[] = {
      {{tmx(kOneTileset + tile_layer("Rocks", kCorner))},
       "nothing is solid; name a rule with --solid; rules that fit this map include 'layer:Rocks'"},
      {{tmx(walls), {"layer:Wals"}}, "the rule 'layer:Wals' selects nothing"},
      {{tmx(walls + object_layer("L", "\n<object name='spawn' x='1' y='1'/>"))},
       "map:4:1: ignored a spawn point that is inside a wall"},
      {{tmx(walls + object_layer("L", "<object name='spawn' x='-1'/>"))}, "outside the map"},
      {{tmx(walls + "<imagelayer/><imagelayer/>")},
       "map:3:1: ignored an image layer (and 1 more like it)"},
      {{tmx(object_layer("walls", "<object width='9' height='9'><text>Hi</text></object>"))},
       "no area"},
      {{tmx(object_layer("walls", "<object x='99' width='9' height='9'/>"))}, "covers no pixel"},
      {{tmx(object_layer("walls", "<object width='99' height='99'/>"))}, "nobody can stand"},
      {{tmx(walls +
            object_layer("L", "<object gid='1'>" + property("solid", "true") + "</object>"))},
       "'object-property:solid' would select it"},
      {{tmx(walls +
            object_layer("L", "<object>" + property("teleport", "cave.tmx") + "</object>"))},
       "no object has the name or id 'cave.tmx'"},
      {{tmx(walls +
            object_layer("L", "<object>" + property("redirect", "sideways") + "</object>"))},
       "redirect must be north, south, east or west, not 'sideways'"}};
  for (const auto& [map, warning] : cases)
    EXPECT_PRED_FORMAT2(IsSubstring, warning, warnings_of(load(map)));
  EXPECT_EQ(warnings_of(load({tmx(walls)})), "");
}

TEST(MapMarkers, SpawnsAreCentredOnObjectsAndTiles) {
  const auto file =
      load({tmx("<tileset firstgid='1'><tile id='0' type='PlayerStart'/></tileset>" +
                tile_layer("L", kCorner) +
                object_layer("L",
                             "<object name='Spawn Point 2' x='5' y='6'/><object type='spawner'/>"
                             "<object x='8' y='8' width='4' height='2'>" +
                                 property("spawn", "true") + "</object><object name='player'>" +
                                 property("spawn", "false") + "</object>"))});
  EXPECT_EQ(file.levels[0].map->spawns, (std::vector<sim::Point>{{2, 2}, {5, 6}, {10, 9}}));
}

TEST(MapMarkers, PropertiesOfTilesAndObjectsSetBehaviours) {
  const auto file = load(
      {tmx("<tileset firstgid='1'><tile id='0'>" + property("Redirect", "Left") +
           "</tile><tile id='1'>" + property("teleport", "Well") + "</tile><tile id='2'>" +
           property("no_entry", "north, east") + "</tile></tileset>" +
           tile_layer("L", "1,2,3,0, 0,0,0,0, 0,0,0,0") +
           object_layer(
               "L", "<object id='7' name='well' x='13' y='9'>" + property("teleport", "8") +
                        "</object>"
                        "<object id='8' x='1' y='4' width='8' height='4'><properties><property "
                        "name='redirect' value='south'/>"
                        "<property name='redirect_distance' value='9'/></properties></object>"))});
  const sim::TileMap& map = *file.levels[0].map;
  EXPECT_EQ(cell_picture(file.levels[0]), "RT=./RR../...T");
  EXPECT_EQ(map.kind_at({0, 0}).behaviour,
            (sim::TileBehaviour{sim::Redirect{sim::Heading::kWest, 4}}));
  EXPECT_EQ(map.kind_at({1, 1}).behaviour,
            (sim::TileBehaviour{sim::Redirect{sim::Heading::kSouth, 9}}));
  EXPECT_EQ(map.kind_at({1, 0}).behaviour, (sim::TileBehaviour{sim::Teleport{{13, 9}}}));
  EXPECT_EQ(map.kind_at({3, 2}).behaviour, (sim::TileBehaviour{sim::Teleport{{5, 6}}}));
  EXPECT_TRUE(map.kind_at({2, 0}).no_entry.contains(sim::Heading::kEast));
  EXPECT_FALSE(map.kind_at({2, 0}).no_entry.contains(sim::Heading::kSouth));
}

TEST(MapMarkers, PlatformsRefuseOnlyEntryFromAbove) {
  const std::string map =
      tmx(object_layer("collision",
                       "<object type='platform' y='4'><polyline points='0,0 8,0'/></object>"
                       "<object type='platform' x='12' y='7' width='4' height='9'/>"));
  const auto file = load({map});
  EXPECT_EQ(cell_picture(file.levels[0]), "..../==../...=");
  sim::HeadingSet south;
  south.add(sim::Heading::kSouth);
  EXPECT_EQ(file.levels[0].map->kind_at({0, 1}).no_entry, south);
  EXPECT_PRED_FORMAT2(IsSubstring, "nearest edge", warnings_of(file));
  EXPECT_EQ(cell_picture(load({map, {"object-type:platform"}}).levels[0]), "..../++.+/...#");
}

TEST(Town, HasItsSpawnsAndTriggersAndNoWarnings) {
  const config::MapFile file = config::load_maps({.map = "builtin:town.tmx"});
  const sim::TileMap& map = *file.levels[0].map;
  EXPECT_EQ(warnings_of(file), "");
  EXPECT_GE(map.spawns.size(), 4U);
  for (const auto [x, y] : map.spawns)
    EXPECT_FALSE(map.hits_wall({x - 16, y - 16, x + 16, y + 16}));
  const std::string picture = cell_picture(file.levels[0]);
  EXPECT_EQ(std::ranges::count(picture, 'R'), 1);
  EXPECT_EQ(std::ranges::count(picture, 'T'), 2);
  EXPECT_PRED_FORMAT2(IsSubstring, "###.###", picture) << "a door one tile wide";
  for (const sim::TileKind& kind : map.kinds) {
    const auto* there = std::get_if<sim::Teleport>(&kind.behaviour);
    if (!there) continue;
    const auto back =
        std::get<sim::Teleport>(map.kind_at(sim::cell_of(there->to, map.tile)).behaviour);
    EXPECT_EQ(map.kind_at(sim::cell_of(back.to, map.tile)), kind);
  }
}

}  // namespace
}  // namespace sidestep::test
