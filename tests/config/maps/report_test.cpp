#include "config/maps/report/report.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "tests/config/maps/small_maps.hpp"

namespace sidestep::test {
namespace {

const std::string kAwkwardName = "</text><script>\"a\\b\" & \x01é";

config::MapFile reported_map() {
  config::MapFile file =
      load({tmx("<tileset firstgid='1'/>" + tile_layer("Walls", "0,1,0,0, 0,0,0,0, 0,0,0,1") +
                object_layer("Walls", "<object y='4' width='2' height='2'/>") +
                object_layer("Spawns", "<object x='9' y='5'/>"))});
  file.levels[0].name = kAwkwardName;
  return file;
}

std::string written(void (*write)(std::ostream&, const config::MapFile&)) {
  std::ostringstream out;
  write(out, reported_map());
  return out.str();
}

TEST(MapReport, TextGivesTheRuleTheReasonAndAPicture) {
  const std::string text = written(config::write_map_text);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "Solid: layer:Walls (by convention", text);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "  .#..\n  +.@.\n  ...#\n", text);
}

TEST(MapReport, JsonHasTheFieldsThatScriptsRelyOn) {
  const auto json = nlohmann::json::parse(written(config::write_map_json));
  EXPECT_EQ(json["orientation"], "orthogonal");
  EXPECT_EQ(json["tile"].dump(), "[4,4]");
  EXPECT_EQ(json["rules"].dump(), R"(["layer:Walls","object-layer:Walls"])");
  EXPECT_EQ(json["levels"][0]["name"], kAwkwardName);
  EXPECT_EQ(json["levels"][0]["solid_tiles"].dump(), "[[1,0],[3,2]]");
  EXPECT_EQ(json["levels"][0]["solid_objects"], 1);
  EXPECT_EQ(json["levels"][0]["spawns"].dump(), "[[9,5]]");
}

TEST(MapReport, SvgIsWellFormedAndKeepsNamesAsText) {
  pugi::xml_document svg;
  ASSERT_TRUE(svg.load_string(written(config::write_map_svg).c_str()));
  EXPECT_TRUE(svg.select_nodes("//script").empty());
  EXPECT_STREQ(svg.select_node("//text[last()]").node().text().get(),
               "</text><script>\"a\\b\" &  é");
  EXPECT_EQ(svg.select_nodes("//g/path[@d='M4 0H8V4H4z']").size(), 1U);
  EXPECT_EQ(svg.select_nodes("//use[@x=0][@y=4]").size(), 1U);
  EXPECT_EQ(svg.select_nodes("//circle[@cx=9][@cy=5]").size(), 1U);
}

}  // namespace
}  // namespace sidestep::test
