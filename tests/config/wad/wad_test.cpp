#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "config/maps/load_map.hpp"
#include "config/maps/report/report.hpp"
#include "config/settings/settings.hpp"
#include "sim/game/sectors/layout.hpp"
#include "tests/config/wad/wad_writer.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::test {
namespace {

config::MapFile load_as_wad(const std::string& bytes, const config::MapLimits& limits = {}) {
  // The name says nothing of the format.
  return config::load_maps({.map = TempDir{}.write("level.dat", bytes)}, limits,
                           config::WadLevels::kAll);
}

sim::SectorMap sectors_of_wad(const std::string& bytes) {
  return *load_as_wad(bytes).game.levels.at(0).sectors;
}

std::string refusal_of_wad(const std::string& bytes, const config::MapLimits& limits = {}) {
  try {
    load_as_wad(bytes, limits);
  } catch (const config::Error& error) {
    return error.what();
  }
  return "it loaded";
}

WadWriter two_rooms() { return WadWriter{}.add_level("MAP01"); }

const std::string kTwoRoomsText = R"(/* Two rooms. */ namespace = "Doom";
thing { x = -64.0; y = 64.0; angle = 90; type = 1; skill1 = true; skill3 = true; skill5 = true; single = true; }
vertex { x = -128; y = 0; } vertex { x = -128; y = 128; } vertex { x = 0; y = 0x80; }
VERTEX { X = 1.28e2; y = +128; } vertex { x = 128; y = 0; } vertex{x=0;y=0;} // The last.
linedef { v1 = 0; v2 = 1; sidefront = 0; blocking = true; id = -1; sideback = -1; }
linedef { v1 = 1; v2 = 2; sidefront = 0; blocking = TRUE; comment = "a \"}\" b"; }
linedef { v1 = 2; v2 = 3; sidefront = 1; blocking = true; secret = false; }
linedef { v1 = 3; v2 = 4; sidefront = 1; blocking = true; }
linedef { v1 = 4; v2 = 5; sidefront = 1; blocking = true; }
linedef { v1 = 5; v2 = 0; sidefront = 0; blocking = true; }
linedef { v1 = 2; v2 = 5; sidefront = 0; sideback = 1; blockmonsters = true; special = 88; arg0 = 3; }
sidedef { sector = 0; } sidedef { sector = 1; }
sector { heightceiling = 128; texturefloor = "flat"; lightlevel = 999; special = 7; id = 3; }
sector { heightfloor = 32; heightceiling = 128; texturefloor = "FLAT"; lightlevel = 255; special = 7; id = 3; }
)";

TEST(Wads, EveryFieldThatMovesNeedIsRead) {
  const config::MapFile file = load_as_wad(two_rooms().bytes());
  EXPECT_EQ(file.game.kind, sim::WorldKind::kSectors);
  EXPECT_THAT(file.warnings, testing::IsEmpty());
  const sim::SectorMap& map = *file.game.levels.at(0).sectors;
  EXPECT_EQ(map.lines.at(0),
            (sim::sectors::MapLine{{-128, 0}, {-128, 128}, 0, sim::sectors::kNoSector, 1}));
  EXPECT_EQ(map.lines.at(6), (sim::sectors::MapLine{{0, 128}, {0, 0}, 0, 1, 2, 88, 3}));
  EXPECT_EQ(map.sectors.at(1), (sim::sectors::MapSector{32, 128, 255, 7, 3, "FLAT"}));
  EXPECT_EQ(map.things.at(0), (sim::sectors::MapThing{{-64, 64}, 90, 1, 7}));
  EXPECT_EQ(map.nodes.size(), 1U);
}

TEST(Wads, ALevelIsTheSameWithAnyNodesOrNoneAndAsText) {
  sim::SectorMap plain = sectors_of_wad(two_rooms().bytes());
  plain.nodes.clear();
  for (const char* nodes : {"", "XNOD and more", "ZNOD", "xNd4"}) {
    WadWriter wad = two_rooms();
    wad["NODES"] = nodes;
    EXPECT_EQ(sectors_of_wad(wad.bytes()), plain) << nodes;
  }
  WadWriter bare = two_rooms();
  std::erase_if(bare.lumps,
                [](const auto& lump) { return lump.name == "SEGS" || lump.name == "NODES"; });
  bare.lumps[1].name = "things";
  EXPECT_EQ(sectors_of_wad("I" + bare.bytes(true).substr(1)), plain);
  EXPECT_EQ(sectors_of_wad(kTwoRoomsText), plain);
  EXPECT_EQ(sectors_of_wad("\xEF\xBB\xBF" + kTwoRoomsText), plain);
  EXPECT_EQ(
      sectors_of_wad(
          WadWriter{{{"MAP01"}, {"TEXTMAP", kTwoRoomsText}, {"ZNODES", "x"}, {"ENDMAP"}}}.bytes()),
      plain);
}

TEST(Wads, AWorldTakesOnlyItsOwnLevelByNameInAnyCase) {
  WadWriter wad = WadWriter{{{"DEMO1", "x"}}}.add_level("E1M1").add_level("e1m2").add_level("E1M1");
  EXPECT_EQ(load_as_wad(wad.bytes()).levels.size(), 2U);
  wad.lumps.push_back({"BEHAVIOR", "ACS"});
  const TempDir folder;
  config::WorldSettings world{.map = folder.write("a.wad", wad.bytes())};
  world.level = "E1m2";
  const sim::Game game = config::load_maps(world).game;
  ASSERT_EQ(game.levels.size(), 1U);
  EXPECT_EQ(game.levels[0].name, "E1M2");
  world.level = "E9M9";
  EXPECT_THAT([&] { config::load_maps(world); },
              testing::ThrowsMessage<config::Error>(
                  testing::HasSubstr("no level 'E9M9'; it has 'E1M1', 'E1M2'")));
}

TEST(Wads, AnIndexOutOfRangeNamesTheLumpAndTheRecord) {
  const struct {
    const char* lump;
    std::size_t offset;
    int value;
    const char* error;
  } cases[] = {
      {"LINEDEFS", 14 * 3, 6,
       "level MAP01, LINEDEFS record 3: its first vertex is 6, but the level's vertexes go from 0 "
       "to 5"},
      {"LINEDEFS", 14 + 2, -1, "LINEDEFS record 1: its second vertex is 65535"},
      {"LINEDEFS", 10, 2, "LINEDEFS record 0: its front sidedef is 2"},
      {"LINEDEFS", 10, -1, "LINEDEFS record 0: it has no front sidedef"},
      {"LINEDEFS", 12, 2, "LINEDEFS record 0: its back sidedef is 2"},
      {"SIDEDEFS", 30 + 28, 2, "SIDEDEFS record 1: its sector is 2"},
      {"SEGS", 2, 9, "SEGS record 0: its second vertex is 9"},
      {"SEGS", 6, 7, "SEGS record 0: its linedef is 7"},
      {"SEGS", 12 + 6, 0, "SEGS record 1: linedef 0 has no side 1"},
      {"SSECTORS", 4 + 2, 2, "SSECTORS record 1: its first seg is 2"},
      {"SSECTORS", 0, 3, "SSECTORS record 0: its last seg is 2"},
      {"NODES", 24, 0x8002, "NODES record 0: its right subsector is 2"},
      {"NODES", 26, 1, "NODES record 0: its left child is 1"},
      {"NODES", 26, 0, "NODES record 0: its left child, 0, is in the tree already"},
  };
  for (const auto& [lump, offset, value, error] : cases) {
    WadWriter wad = two_rooms();
    wad[lump].replace(offset, 2, wad_words({value}));
    EXPECT_THAT(refusal_of_wad(wad.bytes()), testing::HasSubstr(error));
  }
}

TEST(Wads, AFileThatIsCutOffAnywhereSaysWhere) {
  for (const bool directory_first : {false, true}) {
    const std::string whole = two_rooms().bytes(directory_first);
    for (std::size_t size = 4; size < whole.size(); size += 7) {
      EXPECT_THAT(refusal_of_wad(whole.substr(0, size)), testing::HasSubstr("cut off")) << size;
    }
    EXPECT_THAT(refusal_of_wad(whole.substr(0, whole.size() - 1)),
                testing::HasSubstr(directory_first ? "level MAP01, SECTORS record 1"
                                                   : "directory, record 10"));
  }
  WadWriter wad = two_rooms();
  wad["LINEDEFS"].pop_back();
  EXPECT_THAT(refusal_of_wad(wad.bytes()), testing::HasSubstr("LINEDEFS record 6: it is cut off"));
}

TEST(Wads, OtherFormatsAndMissingPartsAreRefusedByName) {
  using testing::HasSubstr;
  WadWriter wad = two_rooms();
  wad.lumps.push_back({"BEHAVIOR", "ACS"});
  EXPECT_THAT(refusal_of_wad(wad.bytes()), HasSubstr("level MAP01: it is in Hexen format"));
  wad.lumps.resize(8);
  EXPECT_THAT(refusal_of_wad(wad.bytes()), HasSubstr("its SECTORS lump is missing"));
  wad.lumps.resize(1);
  EXPECT_THAT(refusal_of_wad(wad.bytes()), HasSubstr("this WAD has no level"));
  wad.lumps.push_back({"TEXTMAP", "\nnamespace = \"ZDoom\";"});
  EXPECT_THAT(refusal_of_wad(wad.bytes()),
              HasSubstr("(MAP01 TEXTMAP):2:1: the UDMF namespace 'ZDoom'"));
  EXPECT_THAT(refusal_of_wad("PWAD" + wad_words({-1, -1, 12, 0})), HasSubstr("header is broken"));
}

TEST(Wads, BadTextNamesThePlaceAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"vertex { x = 1 y = 2; }", ":15:16: broken UDMF: expected ';', but found 'y = 2; }'"},
      {"vertex { x = 1;", "expected a field or '}', but the text ends"},
      {"vertex { x = 1; }", ":15:1: this vertex needs 'y'"},
      {"vertex { x = 1,5; y = 0; }", "'x' must be a number from -32768 to 32767, not '1,5'"},
      {"vertex { x = 40000; y = 0; }", "'x' must be a number from"},
      {"sidedef { sector = 2; }", ":15:1: sidedef 2: its sector is 2"},
      {"sidedef { sector = 0.5; }", "must be a whole number"},
      {"linedef { v1 = 0; v2 = 6; sidefront = 0; }", ":15:1: linedef 7: its second vertex is 6"},
      {"linedef { v1 = 0; v2 = 1; sidefront = 0; secret = 2; }", "must be true or false"},
      {"sector { comment = \"a\\", "is never closed"},
      {"/* a", "broken UDMF"},
  };
  for (const auto& [added, error] : cases) {
    EXPECT_THAT(refusal_of_wad(kTwoRoomsText + added), testing::HasSubstr(error));
  }
  EXPECT_THAT(refusal_of_wad("vertex { }"), testing::HasSubstr("must start with: namespace"));
  EXPECT_THAT(load_as_wad(kTwoRoomsText + "vertex { x = 0.5; y = 0; } vertx { }").warnings,
              testing::ElementsAre(testing::HasSubstr("'vertx' are ignored"),
                                   testing::HasSubstr("rounded")));
}

TEST(Wads, LimitsHold) {
  using testing::HasSubstr;
  WadWriter wad = two_rooms();
  EXPECT_THAT(refusal_of_wad(wad.bytes(), {.file_bytes = 100}), HasSubstr("map_file_bytes"));
  EXPECT_THAT(refusal_of_wad(wad.bytes(), {.unpacked_bytes = 100}),
              HasSubstr("map_unpacked_bytes"));
  EXPECT_THAT(refusal_of_wad(wad.bytes(), {.cells = 10}), HasSubstr("map_cells"));
  for (int node = 0; node < 300; ++node) {
    wad["NODES"] += wad_words({0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, node, 0x8000});
  }
  EXPECT_THAT(load_as_wad(wad.bytes()).warnings,
              testing::ElementsAre(HasSubstr("nodes are ignored")));
  for (int i = 0; i < 8; ++i) wad["LINEDEFS"] += wad["LINEDEFS"];
  for (int i = 0; i < 2000; ++i) wad["LINEDEFS"] += wad["LINEDEFS"].substr(0, 14);
  EXPECT_THAT(refusal_of_wad(wad.bytes()), HasSubstr("lines in one block"));
}

TEST(Wads, ReportsGiveTheFiguresAndAPicture) {
  const config::MapFile file = load_as_wad(two_rooms().bytes());
  const auto written = [&](auto write) {
    std::ostringstream out;
    write(out, file);
    return out.str();
  };
  EXPECT_THAT(written(config::write_map_text),
              testing::HasSubstr("vertexes: 6, linedefs: 7, sidedefs: 2, sectors: 2, things: 1"));
  const auto json = nlohmann::json::parse(written(config::write_map_json));
  EXPECT_EQ(json["kind"], "sectors");
  EXPECT_EQ(json["levels"][0]["start"].dump(),
            R"({"angle":90,"floor":0,"sector":0,"x":-64,"y":64})");
  EXPECT_EQ(json["levels"][0]["specials"].dump(), R"([{"lines":1,"special":88}])");
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_string(written(config::write_map_svg).c_str()));
  EXPECT_EQ(svg.select_nodes("//path[@d='M0 -128L0 0']").size(), 1U);
  EXPECT_EQ(svg.select_nodes("//circle[@cx=-64][@cy=-64]").size(), 1U);
}

TEST(Wads, TheKeepIsClosedAndItsThingsAreInside) {
  const config::MapFile file = config::load_maps({.map = "builtin:keep.udmf"});
  EXPECT_THAT(file.warnings, testing::IsEmpty());
  EXPECT_EQ(file.levels.at(0).name, "KEEP");
  const sim::sectors::Layout layout{file.game.levels[0].sectors};
  for (const auto& line : layout.map().lines) {
    const sim::sectors::Vec ends = vec_of(line.from) + vec_of(line.to);
    const sim::sectors::Vec middle{{ends.x.raw / 2}, {ends.y.raw / 2}};
    const sim::sectors::Vec to_the_right{{line.to.y - line.from.y}, {line.from.x - line.to.x}};
    EXPECT_EQ(layout.sector_at(middle + to_the_right), line.front);
    EXPECT_EQ(layout.sector_at(middle - to_the_right), line.back);
  }
  for (const auto& thing : layout.map().things) {
    EXPECT_NE(layout.sector_at(vec_of(thing.at)), sim::sectors::kNoSector);
  }
}

}  // namespace
}  // namespace sidestep::test
