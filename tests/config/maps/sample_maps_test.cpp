#include "tests/support/sample_maps.hpp"

#include <gtest/gtest.h>

#include "config/error.hpp"
#include "config/maps/load_map.hpp"

namespace sidestep::test {
namespace {

/// The columns of the table that a load can be checked against.
SampleMap measure(const config::MapFile& file, const SampleMap& row) {
  std::map<std::string, std::int64_t> figures{{"tile_w", file.tile.width},
                                              {"tile_h", file.tile.height},
                                              {"solid_tiles", 0},
                                              {"sum_x", 0},
                                              {"sum_y", 0}};
  for (const config::Level& level : file.levels) {
    if (row.at("level") != "-" && row.at("level") != level.name) continue;
    level.solid_tiles.for_each([&](sim::Cell cell) {
      ++figures["solid_tiles"];
      figures["sum_x"] += cell.column;
      figures["sum_y"] += cell.row;
    });
    figures["solid_objects"] += level.solid_objects;
    if (row.at("features").find("infinite") != std::string::npos) continue;
    figures["width"] = level.map->columns;
    figures["height"] = level.map->rows;
  }
  SampleMap found{{"orientation", std::string{to_string(file.orientation)}}};
  for (const auto& [name, figure] : figures) found[name] = std::to_string(figure);
  return found;
}

TEST(SampleMaps, MatchTheirTable) {
  const std::vector<SampleMap> rows = sample_maps();
  if (rows.empty()) GTEST_SKIP() << "no outside data";
  for (const SampleMap& row : rows) {
    SCOPED_TRACE(row.at("path") + ' ' + row.at("level"));
    std::vector<std::string> rules;
    if (row.at("rule") != "-") rules.push_back(row.at("rule"));
    try {
      const config::MapFile file = config::load_maps({.map = row.at("path"), .solid = rules});
      EXPECT_EQ(row.at("expect"), "load");
      for (const auto& [name, value] : measure(file, row)) {
        EXPECT_TRUE(row.at(name) == "-" || row.at(name) == value) << name << " is " << value;
      }
      for (const std::string& warning : file.warnings) {
        EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "nobody can stand", warning);
      }
    } catch (const config::Error& error) {
      EXPECT_EQ(row.at("expect"), "refuse") << error.what();
      EXPECT_PRED_FORMAT2(testing::IsSubstring, '\'' + row.at("orientation") + '\'', error.what());
    }
  }
}

}  // namespace
}  // namespace sidestep::test
