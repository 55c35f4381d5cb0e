// Real levels, and the answers that Doom's engine gave on them.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "config/maps/loading.hpp"
#include "sim/sectors/moves.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/sample_maps.hpp"

namespace sidestep::test {
namespace {

struct FreedoomLevel {
  explicit FreedoomLevel(const config::Level& read)
      : file{read}, layout{read.sectors}, planes{planes_of(*read.sectors)} {}

  config::Level file;
  sim::sectors::Layout layout;
  std::vector<sim::sectors::Planes> planes;
};

class Freedoom : public testing::Test {
 protected:
  void SetUp() override {
    if (!outside_data() || !freedoom_dir()) GTEST_SKIP() << "needs outside data and Freedoom";
  }

  const FreedoomLevel& level_of(const TableRow& row) {
    const std::string& wad = row.at("wad");
    config::Budget budget{{}};
    if (!wads_.contains(wad)) wads_.emplace(wad, budget.read(*freedoom_dir() / wad));
    if (!levels_.contains(row.at("map"))) {
      config::Warnings warnings;
      levels_.emplace(row.at("map"),
                      read_sector_levels(wads_.at(wad), row.at("map"), budget, warnings).at(0));
    }
    return levels_.at(row.at("map"));
  }

  static std::vector<TableRow> rows_of(const char* name) {
    return read_table(*outside_data() / "sectors" / name);
  }

  static sim::Fixed fixed_in(const TableRow& row, const std::string& column) {
    return sim::Fixed::from_decimal(std::stod(row.at(column)));
  }

  static sim::sectors::Vec vec_in(const TableRow& row, const std::string& prefix) {
    return {fixed_in(row, prefix + "x"), fixed_in(row, prefix + "y")};
  }

 private:
  std::map<std::string, config::Source> wads_;
  std::map<std::string, FreedoomLevel> levels_;
};

/// Every line that crosses the box, found through the blockmap.
std::set<sim::sectors::LineId> lines_in_box(const sim::sectors::Layout& layout,
                                            sim::sectors::Vec at, sim::Fixed radius) {
  std::set<sim::sectors::LineId> lines;
  layout.blockmap().for_each_near(extent_around(at, radius), [&](auto id, const auto& line) {
    if (crosses_box(line, at, radius)) lines.insert(id);
  });
  return lines;
}

TEST_F(Freedoom, EveryLevelHasItsRecordsAndItsStart) {
  const std::vector<TableRow> rows = rows_of("maps.tsv");
  EXPECT_EQ(rows.size(), 68U);
  for (const TableRow& row : rows) {
    const FreedoomLevel& level = level_of(row);
    const sim::SectorMap& map = level.layout.map();
    const sim::sectors::MapThing start = starts_of(map).at(0);
    const sim::sectors::SectorId sector = level.layout.sector_at(vec_of(start.at));
    const auto expect = [&](const char* column, auto value) {
      EXPECT_EQ(std::to_string(value), row.at(column)) << row.at("map") << ' ' << column;
    };
    expect("vertexes", level.file.vertexes);
    expect("linedefs", map.lines.size());
    expect("sidedefs", level.file.sidedefs);
    expect("sectors", map.sectors.size());
    expect("things", map.things.size());
    expect("start_x", start.at.x);
    expect("start_y", start.at.y);
    expect("start_angle", start.angle);
    expect("start_sector", sector);
    expect("start_floor", map.sectors[sector].floor);
  }
}

TEST_F(Freedoom, EveryTryIsAsRecorded) {
  const std::vector<TableRow> rows = rows_of("try.tsv");
  ASSERT_FALSE(rows.empty());
  sim::sectors::Attempt attempt;
  for (const TableRow& row : rows) {
    const FreedoomLevel& level = level_of(row);
    const bool is_player = row.at("body") == "player";
    const sim::sectors::Body body{vec_in(row, ""), fixed_in(row, "z"),
                                  sim::Fixed::from_pixels(is_player ? 16 : 20)};
    const sim::sectors::MoveOptions walker{.may_drop = false, .line_flags = 3};
    try_move({level.layout, level.planes}, body, vec_in(row, "to_"),
             is_player ? sim::sectors::MoveOptions{} : walker, attempt);
    const auto& [blocked, place, crossed] = attempt;
    const std::string_view reason = blocked ? name_of(blocked->reason) : "-";
    const auto lines = lines_in_box(level.layout, vec_in(row, "to_"), body.radius);
    const std::string figures =
        reason == "line" ? "- - - -"
                         : fmt::format("{} {} {} {}", place.floor.whole(), place.ceiling.whole(),
                                       place.dropoff.whole(), place.sector);
    EXPECT_EQ(
        fmt::format("{} {} {}{}", reason, figures, fmt::join(lines, ","), lines.empty() ? "-" : ""),
        fmt::format("{} {} {} {} {} {}", row.at("reason"), row.at("floor"), row.at("ceiling"),
                    row.at("dropoff"), row.at("sector"), row.at("lines")))
        << "row " << &row - rows.data();
  }
}

TEST_F(Freedoom, EverySlideIsAsRecorded) {
  const std::vector<TableRow> rows = rows_of("slide.tsv");
  ASSERT_FALSE(rows.empty());
  sim::sectors::Slide result;
  for (const TableRow& row : rows) {
    const FreedoomLevel& level = level_of(row);
    slide({level.layout, level.planes}, {vec_in(row, ""), fixed_in(row, "z")}, vec_in(row, "mom_"),
          {}, result);
    const auto length = [](sim::sectors::Vec vec) {
      return std::hypot(vec.x.raw, vec.y.raw) / sim::Fixed::kOne;
    };
    const double tolerance =
        row.at("axis_aligned") == "1" ? 0.01 : 0.02 + 0.13 * length(vec_in(row, "mom_"));
    EXPECT_LE(length(result.at - vec_in(row, "end_")), tolerance) << "row " << &row - rows.data();
    EXPECT_LE(length(result.momentum - vec_in(row, "end_mom_")), tolerance)
        << "row " << &row - rows.data();
  }
}

TEST_F(Freedoom, RaysAgreeWithNodesWhereverThingsStand) {
  int points = 0;
  int differences = 0;
  for (const TableRow& row : rows_of("maps.tsv")) {
    const sim::sectors::Layout& layout = level_of(row).layout;
    for (const auto& thing : layout.map().things) {
      const sim::sectors::Vec at = vec_of(thing.at);
      // Node builders round the points at which they split lines.
      if (!lines_in_box(layout, at, sim::Fixed::from_pixels(2)).empty()) continue;
      const sim::sectors::SectorId by_ray = layout.sector_by_ray(at);
      ++points;
      differences += by_ray != layout.sector_at(at);
    }
  }
  EXPECT_GT(points, 20'000);
  // A few sectors are not closed, or have the same number on both sides of their lines.
  EXPECT_LT(differences, points / 500);
}

}  // namespace
}  // namespace sidestep::test
