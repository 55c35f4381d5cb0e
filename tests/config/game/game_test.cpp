#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "config/maps/report/report.hpp"
#include "sim/world/world.hpp"
#include "tests/config/game/small_games.hpp"

namespace sidestep::test {
namespace {

using testing::HasSubstr;

/// "kind@x,y", with " WxH" if it has a size of its own.
std::vector<std::string> placed(const sim::Game& game) {
  std::vector<std::string> all;
  for (const sim::Placement& one : game.placements) {
    const auto [x, y] = sim::pixel_of(one.at);
    all.push_back(fmt::format("{}@{},{}", game.entity_kinds[one.kind].name, x, y));
    if (one.size) all.back() += fmt::format(" {}x{}", one.size->width, one.size->height);
  }
  return all;
}

std::string area_picture(const sim::Game& game) {
  const sim::TileMap& map = *game.levels[0].map;
  std::string picture;
  for (std::size_t i = 0; i < map.areas.size(); ++i) {
    if (i > 0 && i % map.columns == 0) picture += '/';
    picture += map.areas[i] == 0 ? '.' : game.areas[map.areas[i]].name.back();
  }
  return picture;
}

TEST(Placements, AreCentredAndTakeTheDrawnSizeUnlessTheKindHasOne) {
  const std::string toml =
      "kinds = {gate = {}, coin.size = [4, 4], tree = {size = [4, 4], bound_offset = [6, 12]}}";
  const auto file =
      world_of(toml, room(object("type='GATE' x='16' width='32' height='8'") +
                              object("name='gate' x='8' y='24'") +
                              object("type='coin' x='16' y='16' width='16' height='16'") +
                              object("type='tree' x='32' y='16' width='16' height='16'") +
                              object("gid='2' y='48'"),
                          "<tileset firstgid='1'><tile id='1' type='coin'/></tileset>" +
                              tile_layer("Items", "0,0,0,2, 0,0,0,0, 0,0,0,0")));
  EXPECT_THAT(placed(file.game), testing::ElementsAre("coin@54,6", "gate@16,0 32x8", "gate@0,16",
                                                      "coin@22,22", "tree@32,16", "coin@6,38"));
  EXPECT_EQ(warnings_of(file), "");
}

TEST(Placements, AnEntityInASolidLayerIsNotAWallToo) {
  const auto file = world_of(
      "", tmx(object_layer("Walls",
                           object("type='crate' width='4' height='4'", {{"pushable", "true"}}) +
                               object("x='4' width='4' height='4'", {{"pushable", "false"}}))));
  EXPECT_EQ(cell_picture(file.levels[0]), ".#../..../....");
  EXPECT_THAT(placed(file.game), testing::ElementsAre("crate@0,0"));
}

TEST(Placements, PropertiesOverrideTheKindAndReachTheData) {
  const std::string typed = R"(<object type='cat' name='Tom' x='8' y='8'><properties>
      <property name='maxHp' type='int' value='7'/><property name='code' value='007'/>
      <property name='tame' value='False'/><property name='weight' type='float' value='2.5'/>
      <property name='colour' value='grey'/><property name='properties.hat' value='red'/>
      <property name='bag' type='class'><properties><property name='n' type='int' value='2'/></properties></property>
      <property name='toys' type='list'><item value='ball'/><item type='int' value='3'/></property>
      <property name='facing' value='West'/></properties></object>)";
  const std::string fast =
      object("type='cat' x='24' y='8'", {{"Speed", "50"}, {"boxes", "0,0,2,2; 2,2,2,2"}});
  const sim::Game game = world_of("kinds.cat = {wander = true, properties.colour = 'black'}",
                                  room(typed + fast + fast))
                             .game;
  ASSERT_EQ(game.placements.size(), 3U);
  EXPECT_EQ(
      shown(game.placements[0].data),
      R"({bag={n=2} code="007" facing="West" maxHp=7 name="Tom" tame=false toys={1="ball" 2=3} weight=2.5})");
  EXPECT_EQ(shown(game.placements[0].properties), R"({colour="grey" hat="red"})");
  EXPECT_EQ(game.placements[0].facing, sim::Facing::kWest);
  EXPECT_EQ(game.placements[0].kind, 1);
  ASSERT_EQ(game.entity_kinds.size(), 3U);
  const sim::EntityKind& variant = game.entity_kinds[game.placements[2].kind];
  EXPECT_EQ(variant.name, "cat");
  EXPECT_TRUE(variant.ready_made.wander);
  EXPECT_EQ(variant.spec.speed, sim::Fixed::from_pixels(5));
  EXPECT_EQ(variant.spec.size, (sim::Size{4, 4}));
}

TEST(Placements, ShareAKindOnlyIfTheyMakeTheSameChoices) {
  std::string cats;
  for (const char* bias : {"vertical", "last_axis", "horizontal", "Vertical"}) {
    cats += object("type='cat' x='8' y='8'", {{"bias", bias}});
  }
  const sim::Game game = world_of("kinds.cat = {wander = true}", room(cats)).game;
  ASSERT_EQ(game.placements.size(), 4U);
  EXPECT_EQ(game.spec_of(game.placements[0]).bias, sim::Bias::kVertical);
  EXPECT_EQ(game.spec_of(game.placements[1]).bias, sim::Bias::kLastAxis);
  EXPECT_EQ(game.spec_of(game.placements[2]).bias, sim::Bias::kHorizontal);
  EXPECT_EQ(game.placements[3].kind, game.placements[0].kind);
}

TEST(Placements, SlipsOnTheMapAreWarnings) {
  const std::pair<std::string, const char*> cases[] = {
      {object("type='crat'"), "no kind is called 'crat'; did you mean 'crate'?"},
      {object("type='crate'", {{"speed", "fast"}}), "ignored a property: speed must be a number"},
      {object("type='crate'", {{"pushable_by", "playr"}}), "did you mean 'player'?"},
      {object("type='crate' x='56' y='40'"), "this entity starts inside a wall"},
      {object("type='crate' x='500'"), "ignored an entity that is outside the map"},
      {object("", {{"door", "inn.tmx"}}), "ignored a door, since no plate has the door's channel"}};
  for (const auto& [objects, warning] : cases) {
    EXPECT_THAT(warnings_of(world_of("[worlds.w.kinds.crate]", room(objects))), HasSubstr(warning));
  }
  EXPECT_THAT(placed(world_of("", room(object("", {{"door", "inn.tmx"}}))).game),
              testing::IsEmpty());
  EXPECT_THAT(
      fault_of("[worlds.w.kinds.crate]", room(object("type='crate' width='5000' height='1'"))),
      HasSubstr("at most 4096 pixels a side"));
}

TEST(Placements, AWorldOfTileMoversPutsThemOnTheGrid) {
  const sim::Game game = world_of("tile_movers = true\nkinds.cat = {}",
                                  room(object("type='cat' x='31' y='17'") +
                                       object("type='cat' x='30' y='3' width='16' height='16'")))
                             .game;
  EXPECT_THAT(placed(game), testing::ElementsAre("cat@16,16", "cat@32,0"));
  EXPECT_TRUE(game.spec_of(sim::kPlayerKind).tile_mover);
  EXPECT_EQ(game.spec_of(sim::kPlayerKind).size, (sim::Size{16, 16}));
}

TEST(TileKinds, ComeFromTheSettingsAndTheMapWhetherUsedOrNot) {
  const std::string tiles =
      "<tileset firstgid='1'><tile id='0' type='Stone'/><tile id='1' type='WATER'/><tile id='2' "
      "type='rubble'>" +
      property("solid", "true") + "</tile><tile id='3'>" + property("conveyor", "left") +
      "</tile></tileset>" + tile_layer("Ground", "2,4,0,0, 0,0,0,0, 0,0,0,2");
  const auto file = world_of(R"([worlds.w.tiles]
      water = {solid = true, layers = ["deep"], properties.depth = 3}
      belt = {conveyor = "north", conveyor_speed = 15}
      stone.no_way_round = true
      lava = {})",
                             room(object("type='belt' y='16' width='32' height='16'"), tiles));
  const sim::TileMap& map = *file.levels[0].map;
  const auto named = [&](const char* name) { return map.kinds[map.find_kind(name).value()]; };
  EXPECT_EQ(cell_picture(file.levels[0]), "#C../CC../...#");
  EXPECT_EQ(map.kind_at({0, 0}), named("water"));
  EXPECT_EQ(named("water").layers, 2U);
  EXPECT_EQ(shown(named("water").properties), "{properties={depth=3}}");
  EXPECT_EQ(map.kind_at({3, 2}).layers, 3U) << "a wall over water blocks what either does";
  EXPECT_EQ(
      map.kind_at({1, 0}).behaviour,
      (sim::TileBehaviour{sim::Conveyor{sim::Heading::kWest, sim::Fixed::from_decimal(3.2)}}));
  EXPECT_EQ(
      map.kind_at({1, 1}).behaviour,
      (sim::TileBehaviour{sim::Conveyor{sim::Heading::kNorth, sim::Fixed::from_decimal(1.5)}}));
  EXPECT_EQ(named("stone"), (sim::TileKind{.name = "stone", .solid = true, .no_way_round = true}));
  EXPECT_EQ(named("lava"), (sim::TileKind{.name = "lava"}));
  EXPECT_TRUE(named("rubble").solid);
}

TEST(Areas, ComeFromObjectsTilesAndLayers) {
  const sim::Game game =
      world_of("areas.Room_a.properties.music = 'calm'",
               room(object("type='Area' name='room_A' width='32' height='32'", {{"dark", "true"}}) +
                        object("x='16' y='16' width='16' height='32'", {{"area", "b"}}),
                    "<tileset firstgid='1'><tile id='1'>" + property("area", "c") +
                        "</tile></tileset>" + tile_layer("L", "0,0,2,0, 0,0,0,0, 0,0,0,0") +
                        tile_layer("L", "0,0,0,0, 0,0,0,1, 0,0,0,0", property("area", "d")) +
                        object_layer("Areas", object("name='e' y='32' width='16' height='16'"))))
          .game;
  EXPECT_EQ(area_picture(game), "aac./ab.d/eb..");
  EXPECT_EQ(shown(game.areas[game.find_area("Room_a").value()].properties),
            R"({dark=true properties={music="calm"}})");
  EXPECT_EQ(game.find_landmark("e")->box, (sim::Box{0, 32, 16, 48}));
}

TEST(Areas, AndTilesKeepTheirPropertiesPrivateUnlessNamedSo) {
  const Pairs vault{{"code", "1234"}, {"properties.sign", "Vault"}, {"music", "grim"}};
  const sim::Game game =
      world_of(
          "areas.vault.properties.music = 'calm'\ntiles.safe.properties.music = 'calm'\ntiles.rug "
          "= {}",
          room(object("type='area' name='vault' x='48' width='16' height='16'", vault) +
               object("type='safe' width='16' height='16'", vault) +
               object("type='rug' width='16' height='16'", {{"properties.soft", "true"}})))
          .game;
  const std::string expected = R"({code="1234" properties={music="grim" sign="Vault"}})";
  EXPECT_EQ(shown(game.areas[game.find_area("vault").value()].properties), expected);
  EXPECT_EQ(shown(game.levels[0].map->kind_at({0, 0}).properties),
            R"({code="1234" properties={music="grim" sign="Vault" soft=true}})");
}

TEST(Levels, ComeFromOtherFilesAndTeleportersJoinThem) {
  const auto leading_to = [](int column, const std::string& target) {
    return object(fmt::format("x='{}' y='8'", 16 * column + 8), {{"teleport", target}});
  };
  const std::string exit = object("name='exit' x='5' y='20'");
  const auto file = world_of("level = 'Cellar'\nlevels.cellar.map = 'below'",
                             room(leading_to(0, "exit") + leading_to(1, "cellar/exit") +
                                  leading_to(2, "Cellar") + leading_to(3, "well") + exit),
                             {{"below", room(exit + object("name='well' x='7' y='9'") +
                                             object("type='spawn' x='30' y='31'") +
                                             object("x='8' y='40'", {{"pickup", "true"}}))}});
  const sim::Game& game = file.game;
  EXPECT_EQ(warnings_of(file), "");
  EXPECT_EQ(game.levels.at(game.start_level).name, "cellar");
  const sim::Teleport expected[] = {{{5, 20}}, {{5, 20}, 1}, {{30, 31}, 1}, {{7, 9}, 1}};
  for (int column = 0; column < 4; ++column) {
    EXPECT_EQ(game.levels[0].map->kind_at({column, 0}).behaviour,
              sim::TileBehaviour{expected[column]})
        << column;
  }
  EXPECT_EQ(game.placements.at(0).at.level, 1);
  EXPECT_THAT(fault_of("levels.b.map = 'b'", room(""), {{"b", tmx("")}}),
              HasSubstr("game.toml:4:16: all levels need one size of tile"));
  EXPECT_THAT(fault_of("levels.Main.map = 'map'", room("")),
              HasSubstr("already has a level 'main'"));
}

TEST(LdtkGames, HaveEntitiesFieldsAreasAndLinksBetweenLevels) {
  const auto file =
      world_of("kinds.mob = {}", R"({"defaultGridSize": 4, "defs": {"layers": [{"uid": 1,
      "intGridValues": [{"value": 1, "identifier": "zone_a"}, {"value": 2, "identifier": "wall"}]}]}, "levels": [
    {"identifier": "A", "pxWid": 12, "pxHei": 4, "layerInstances": [
      {"__type": "IntGrid", "__identifier": "Areas", "__cWid": 3, "__cHei": 1, "__gridSize": 4, "layerDefUid": 1, "intGridCsv": [0,1,1]},
      {"__type": "Entities", "entityInstances": [
        {"__identifier": "Stairs", "px": [0, 0], "width": 4, "height": 4,
         "fieldInstances": [{"__identifier": "teleport", "__value": {"entityIid": "m-1", "levelIid": "b"}}]}]}]},
    {"identifier": "B", "pxWid": 12, "pxHei": 4, "layerInstances": [{"__type": "Entities", "entityInstances": [
        {"__identifier": "Mob", "iid": "m-1", "px": [4, 0], "width": 4, "height": 4, "fieldInstances": [
          {"__identifier": "Path", "__value": [{"cx": 1, "cy": 2}]}, {"__identifier": "odds", "__value": [1, 0.5]},
          {"__identifier": "pin", "__value": "12"}, {"__identifier": "unset", "__value": null},
          {"__identifier": "flee", "__value": true}, {"__identifier": "flee_kinds", "__value": ["mob", "player"]}]}]}]}]})");
  const sim::Game& game = file.game;
  EXPECT_EQ(area_picture(game), ".aa");
  EXPECT_EQ(game.levels[0].map->kind_at({0, 0}).behaviour,
            (sim::TileBehaviour{sim::Teleport{{6, 2}, 1}}));
  ASSERT_EQ(game.placements.size(), 1U);
  EXPECT_EQ(
      shown(game.placements[0].data),
      R"({Path={1={cx=1 cy=2}} flee=true flee_kinds={1="mob" 2="player"} odds={1=1 2=0.5} pin="12"})");
  EXPECT_THAT(game.entity_kinds[game.placements[0].kind].ready_made.flee.value().kinds,
              testing::ElementsAre("mob", "player"));
  const sim::TileMap& second = *game.levels[1].map;
  EXPECT_TRUE(second.kinds[second.find_kind("wall").value()].solid);
}

TEST(DmmGames, GoByTheSegmentsOfTheirPaths) {
  const auto file =
      world_of("kinds = {crate = {}, big.size = [40, 8]}\ntiles.water.solid = true", R"(
"a" = (/obj/crate/wooden{dir = 4; density = 0; gold = 3; desc = "4"; step_x = 2},/turf/open,/area/hall/a)
"b" = (/obj/crate/big,/turf/open{teleport = "cellar"},/area)
"c" = (/turf/open/water/deep,/area/b)
"d" = (/obj/mark{tag = "cellar"},/turf/open,/area/b)
(1,1,1) = {"abc"}
(1,1,2) = {"cdc"})");
  const sim::Game& game = file.game;
  EXPECT_THAT(placed(game), testing::ElementsAre("crate@2,0", "big@28,12"));
  EXPECT_EQ(game.placements[0].facing, sim::Facing::kEast);
  EXPECT_FALSE(game.spec_of(game.placements[0].kind).solid);
  EXPECT_THAT(shown(game.placements[0].data),
              testing::AllOf(HasSubstr(R"(desc="4")"), HasSubstr("gold=3")));
  EXPECT_EQ(area_picture(game), "a.b");
  EXPECT_EQ(cell_picture(file.levels[0]), ".T#");
  EXPECT_EQ(game.levels[0].map->kind_at({2, 0}).name, "water");
  EXPECT_EQ(game.levels[0].map->kind_at({1, 0}).behaviour,
            (sim::TileBehaviour{sim::Teleport{{48, 16}, 1}}));
}

TEST(LoadedGames, PlayWithNoScript) {
  const auto at = [](const std::string& kind, int column, int row, const Pairs& properties = {}) {
    return object(
        fmt::format("type='{}' x='{}' y='{}' width='16' height='16'", kind, 16 * column, 16 * row),
        properties);
  };
  const auto file = world_of(
      "kinds = {crate.pushable = true, coin = {pickup = true, pickup_counter = 'coins'}}\n"
      "levels.cellar.map = 'below'",
      room(at("crate", 1, 0) + at("pad", 3, 0, {{"plate", "Gate"}}) +
           at("gate", 2, 1, {{"door", "gate"}}) + at("stairs", 2, 2, {{"teleport", "cellar"}})),
      {{"below", room(at("spawn", 0, 0) + at("coin", 0, 0, {{"pickup_amount", "3"}}))}});
  ASSERT_EQ(sim::find_fault(file.game), std::nullopt);
  sim::World world{std::make_shared<const sim::Game>(file.game)};
  world.populate();
  const sim::EntityId player =
      world.spawn(file.game.spec_of(sim::kPlayerKind), sim::position_of({2, 2}));
  world.slide(player, sim::pixels(32, 0));
  world.slide(player, sim::pixels(0, 32));
  EXPECT_EQ(sim::pixel_of(world.find(player)->position), (sim::Point{34, 4})) << "the gate is shut";
  world.tick();
  world.slide(player, sim::pixels(0, 32));
  EXPECT_EQ(world.find(player)->position.level, 1);
  EXPECT_EQ(shown(world.properties(player)), "{coins=3}");
}

TEST(LoadedGames, AreRefusedIfNoWorldCouldHoldThem) {
  const TempDir folder;
  const config::WorldSettings world{.map = folder.write("map", tmx("")),
                                    .kinds = {{.name = "whale", .size = {4096, 4096}}}};
  EXPECT_THAT([&] { config::load_game(world); },
              testing::ThrowsMessage<config::Error>(HasSubstr("kind 'whale'")));
}

TEST(GameReports, ShowEntitiesAreasAndKindsOfTile) {
  const auto file =
      world_of("tiles.belt.conveyor = 'east'",
               room(object("type='&lt;box' width='16' height='16'", {{"pushable", "1"}}) +
                    object("type='belt' x='24' y='8'") +
                    object("type='area' name='yard' y='16' width='32' height='16'")));
  const auto written = [&](auto write) {
    std::ostringstream out;
    write(out, file);
    return out.str();
  };
  EXPECT_THAT(
      written(config::write_map_text),
      HasSubstr(
          "  entities: 1 '<box' (pushable)\n  areas: 'yard'\n  kinds of tile: 'belt'\n\n  eC..\n"));
  const auto level = nlohmann::json::parse(written(config::write_map_json))["levels"][0];
  EXPECT_EQ(
      level["entities"].dump(),
      R"([{"behaviours":["pushable"],"box":[0,0,16,16],"elevation":0,"kind":"<box","path":[]}])");
  EXPECT_EQ(level["areas"].dump(), R"([{"cells":2,"name":"yard"}])");
  EXPECT_EQ(level["tile_kinds"].dump(), R"(["belt"])");
  EXPECT_THAT(written(config::write_map_svg),
              testing::AllOf(HasSubstr("<title>&#60;box</title>"), HasSubstr(">yard</text>")));
}

}  // namespace
}  // namespace sidestep::test
