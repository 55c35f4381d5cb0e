#include <gmock/gmock.h>

#include "tests/config/maps/small_maps.hpp"
#include "tests/config/terrain/written_world.hpp"

namespace sidestep::test {
namespace {

TEST(PaceSettings, ComeFromTilesLayersAndKindsAndLastUnderDecoration) {
  const std::string body =
      listed_tiles({"pace=0.25", "moss:", "mud:", ""}) +
      tile_layer("Ground", "1,3,0,0, 0,0,0,0, 0,0,0,0") +
      tile_layer("Walls", "0,0,0,0, 1,0,0,0, 0,0,0,0") +
      tile_layer("Road", "0,0,4,0, 0,0,0,0, 0,0,0,0", listed_properties("pace=2")) +
      tile_layer("Moss", "2,0,0,2, 2,0,0,0, 0,0,0,0");
  for (const std::string kind : {"top-down", "side-view", "isometric"}) {
    const auto file = written_world("kind = '" + kind + "'\ntiles.mud.pace = 0.5", tmx(body));
    for (const auto& [cell, pace] : {std::pair{sim::Cell{0, 0}, 0.25},
                                     {{1, 0}, 0.5},
                                     {{2, 0}, 2.0},
                                     {{3, 0}, 1.0},
                                     {{0, 1}, 0.25}}) {
      EXPECT_EQ(file.levels[0].map->kind_at(cell).pace, sim::Fixed::from_decimal(pace))
          << kind << " at " << cell.column << ',' << cell.row;
    }
  }
  EXPECT_THAT(written_fault("tiles.mud.pace = 0", tmx(body)),
              testing::HasSubstr("pace must be a number from 0.01 to 16"));
}

TEST(CooldownSettings, AreInSecondsAndEnableTheirAbility) {
  const sim::Game game = written_world("player.roll.cooldown = 1.5", tmx("")).game;
  const sim::Tuning& tuning = *game.tuning_of(sim::kPlayerKind);
  EXPECT_TRUE(tuning.roll.enabled);
  EXPECT_EQ(tuning.roll.stages.cooldown, 15);
  EXPECT_EQ(tuning.attack.stages.cooldown, 0);
}

}  // namespace
}  // namespace sidestep::test
