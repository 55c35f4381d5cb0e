#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "config/maps/load_map.hpp"
#include "tests/config/worlds/pilot.hpp"
#include "tests/support/sample_maps.hpp"

namespace sidestep::test {
namespace {

class TerrainSamples : public testing::Test {
 protected:
  void SetUp() override {
    if (rows.empty()) GTEST_SKIP() << "no outside data";
  }

  static sim::Game game_of_row(const SampleMap& row, sim::WorldKind kind) {
    config::WorldSettings world{.kind = kind, .map = row.at("path")};
    if (row.at("rule") != "-") world.solid = {row.at("rule")};
    if (row.at("level") != "-") world.level = row.at("level");
    return config::load_game(world).game;
  }

  [[nodiscard]] sim::Game sample(const std::string& ending, sim::WorldKind kind) const {
    const auto is_it = [&](const SampleMap& row) { return row.at("path").ends_with(ending); };
    return game_of_row(*std::ranges::find_if(rows, is_it), kind);
  }

  /// Runs and jumps each way, and gives how many tiles apart the furthest places were.
  static double roam(Pilot& pilot) {
    std::set<double> places;
    for (const sim::Stick stick : {sim::Stick{127, 0}, {-127, 0}, {0, 127}, {0, -127}}) {
      for (int hop = 0; hop < 3; ++hop) {
        pilot.hold(stick, sim::kJumpButton, 12);
        pilot.hold(stick, 0, 6);
        const sim::Entity& player = pilot.player();
        EXPECT_FALSE(pilot.world().map(player.position.level).hits_wall(player.box()));
        places.insert(pilot.column() + pilot.row());
      }
    }
    return *places.rbegin() - *places.begin();
  }

  std::vector<SampleMap> rows = sample_maps();
};

TEST_F(TerrainSamples, IsometricOnesArePlayable) {
  for (const SampleMap& row : rows) {
    if (row.at("orientation") != "isometric") continue;
    SCOPED_TRACE(row.at("path"));
    Pilot pilot{game_of_row(row, sim::WorldKind::kIsometric)};
    EXPECT_GT(roam(pilot), 1);
  }
}

TEST_F(TerrainSamples, PlatformersArePlayableFromTheSide) {
  for (const char* ending : {"platformer/map/map1.tmx", "tilemaps/platformer.tmx", "level.json",
                             "platformer_example.ldtk", "sandbox.tmx", "maps/platform.tmx"}) {
    SCOPED_TRACE(ending);
    Pilot pilot{sample(ending, sim::WorldKind::kSideView)};
    EXPECT_GT(roam(pilot), 3);
    EXPECT_THAT(pilot.states_seen(), testing::Contains("jump"));
  }
}

TEST_F(TerrainSamples, HaveTheirHeightsLaddersAndOneWayTops) {
  std::set<int> heights;
  const sim::Game hills = sample("data/iso.tmx", sim::WorldKind::kIsometric);
  for (const sim::TileKind& kind : hills.levels[0].map->kinds) heights.insert(kind.floor_height);
  EXPECT_THAT(heights, testing::ElementsAre(0, 48, 96, 144));

  const auto mine = sample("platformer_example.ldtk", sim::WorldKind::kSideView).levels[0].map;
  EXPECT_TRUE(
      std::ranges::any_of(mine->cells, [&](sim::TileKindId id) { return mine->kinds[id].ladder; }));

  const auto meadow = sample("platformer/map/map1.tmx", sim::WorldKind::kSideView).levels[0].map;
  EXPECT_EQ(meadow->kind_at(sim::cell_of({1650, 536}, meadow->tile)).one_way_top, 536 % 35);
}

}  // namespace
}  // namespace sidestep::test
