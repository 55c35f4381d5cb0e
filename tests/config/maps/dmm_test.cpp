#include <gtest/gtest.h>

#include "tests/config/maps/small_maps.hpp"

namespace sidestep::test {
namespace {

const std::string kTurfs = R"("a" = (/turf/open,/area)
"A" = (/turf/closed/wall,/area)
)";

/// One row of the entries, from left to right.
std::string dmm_row(const std::vector<std::string>& entries) {
  std::string text;
  std::string row;
  for (const std::string& entry : entries) {
    row += static_cast<char>('a' + row.size());
    text += '"' + row.substr(row.size() - 1) + "\" = (" + entry + ",/area)\n";
  }
  return text + "(1,1,1) = {\"\n" + row + "\n\"}\n";
}

TEST(Dmm, TheLastRowIsAtTheBlocksYAndEachZIsALevel) {
  const auto file =
      load({kTurfs + "(1,1,1) = {\"\nAa\naa\n\"}\n(3,2,1) = {\"\nA\na\n\"}\n(2,1,3) = {\"A\"}"});
  ASSERT_EQ(file.levels.size(), 2U);
  EXPECT_EQ(cell_picture(file.levels[0]), "..#/#../...");
  EXPECT_EQ(solid_tiles(file.levels[0]), "2,0 0,1");
  EXPECT_EQ(cell_picture(config::pick_level(file, "z3")), ".../.../.#.");
}

TEST(Dmm, ValuesMayHoldAnything) {
  const auto file = load(
      {"// A comment\n" +
       dmm_row({"/obj/a{turf_type = /turf/closed; desc = \"a \\\" ),/turf/closed}\"},/turf/open",
                "/obj/b{\n\ticon = 'it;s}.dmi';\n\tl = list(\"a\" = list(1,2), /obj/c{x = 1; y = "
                "2})\n\t},/turf/closed",
                "/obj/d{text = {\"two \" quotes\nand // lines \xE9\"}; url = "
                "\"http://x\"},/turf/open"})});
  EXPECT_EQ(cell_picture(file.levels[0]), ".#.");
}

TEST(Dmm, PathsMatchByWholeSegmentsAndTheLongestWins) {
  const std::string map =
      dmm_row({"/turf/wall", "/turf/wallpaper", "/turf/wall/fake", "/turf/wall/fake/real"});
  EXPECT_EQ(cell_picture(load({map, {"turf:/turf/wall"}}).levels[0]), "#.##");
  EXPECT_EQ(
      cell_picture(
          load({map, {"turf:/Turf/Wall/", "turf:!/turf/wall/fake", "turf:turf/wall/fake/real"}})
              .levels[0]),
      "#..#");
}

TEST(Dmm, DensityOverridesTheRulesAndTheLastTurfIsTheRealOne) {
  const auto file = load(
      {dmm_row({"/turf/closed{density = 0}", "/turf/open{density = 1}", "/turf/closed,/turf/open",
                "/turf/open,/turf/closed", "/obj/crate{density = 1},/turf/open"})});
  EXPECT_EQ(cell_picture(file.levels[0]), ".#.##");
  EXPECT_EQ(solid_tiles(file.levels[0]), "1,0 3,0");
  EXPECT_EQ(file.levels[0].solid_objects, 1);
}

TEST(Dmm, TemplateNoopLeavesWhatIsThere) {
  const auto file = load({kTurfs + "\"n\" = (/turf/template_noop,/area/template_noop)\n"
                                   "(1,1,1) = {\"AAa\"}\n(1,1,1) = {\"nann\"}",
                          {"turf:/turf/closed,/turf/template_noop"}});
  EXPECT_EQ(cell_picture(file.levels[0]), "#...");
}

TEST(Dmm, BoundsAndStepsMoveAnObjectButPixelOffsetsDoNot) {
  const auto file = load({dmm_row({"/obj/post{bound_x = 4; bound_y = 2; bound_width = 8; "
                                   "bound_height = 6; step_x = 24; pixel_y = 9},/turf",
                                   "/obj/poster,/obj/effect/landmark/start/cook,/turf"}),
                          {"object-type:/obj/post"}});
  EXPECT_EQ(solid_extent(file.levels[0]), "28,24,36,30 filled");
  EXPECT_EQ(file.levels[0].map->spawns, (std::vector<sim::Point>{{48, 16}}));
}

}  // namespace
}  // namespace sidestep::test
